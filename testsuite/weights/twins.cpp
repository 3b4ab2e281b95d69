// The weights' kernels at the width of AVX-512 and with each kind of instruction, on the portable vector
// type.
#include "testsuite/weights/twins.hpp"

#include "kernels/generic/matrix_unit/weights.hpp"
#include "kernels/generic/weights/byte_dots.hpp"
#include "kernels/portable/bytes.hpp"
#include "testsuite/kernels/twin_instructions.hpp"

#if defined(__x86_64__)
namespace pentad::kernels {
namespace {

struct quads : portable_bytes<wide> {
    static constexpr bool takes_unsigned = true;

    [[gnu::noinline]] static integers multiply_add(words codes, words x, integers sums) {
        const auto unsigned_bytes = __builtin_bit_cast(vec<std::uint8_t, 64>, codes);
        const auto signed_bytes = __builtin_bit_cast(vec<std::int8_t, 64>, x);
        for (int i = 0; i < 64; ++i) sums[i / 4] += unsigned_bytes[i] * signed_bytes[i];
        return sums;
    }
};

constexpr exact_weight_kernels exact = make_exact_weight_kernels<portable_bytes<wide>>();
constexpr weight_set with_pairs =
    make_weight_set<by_pairs<portable_bytes<wide>>>("twin_avx512_weights", exact);
constexpr weight_set with_quads = make_weight_set<by_quads<quads>>("twin_avx512_vnni_weights", exact);
constexpr weight_set with_tiles =
    make_unit_weight_set<twin_unit, quads>("twin_amx_weights", exact, with_quads);

}  // namespace
}  // namespace pentad::kernels
#endif

std::vector<const pentad::detail::weight_set*> pentad::test::weight_twins() {
#if defined(__x86_64__)
    return {&kernels::with_pairs, &kernels::with_quads, &kernels::with_tiles};
#else
    return {};
#endif
}
