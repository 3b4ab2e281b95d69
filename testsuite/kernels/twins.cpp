#include "testsuite/kernels/twins.hpp"

#if defined(__x86_64__)
#include "kernels/generic/grouped.hpp"
#include "kernels/generic/kernel.hpp"
#include "kernels/generic/vectors/vector_set.hpp"
#include "kernels/portable/isa.hpp"

namespace pentad::kernels {
namespace {

struct wide : portable<64, 32, true> {
    // The C library's fma is fast only where the CPU has it.
    static constexpr cpu_features needs = cpu_features::fma;
};

/// An instruction that multiplies groups of A and B, and adds them to a lane of Sum.
template <class Element, class A, class B, class Sum>
struct multiply_groups {
    using isa = wide;
    static constexpr cpu_features needs = isa::needs;
    using element = Element;
    using a_packed = A;
    using b_packed = B;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    template <class Words>
    [[gnu::noinline]] static Words multiply_add(Words a, Words b, Words sums) {
        constexpr int group = 4 / sizeof(A);
        const auto x = __builtin_bit_cast(vec<A, 16 * group>, a);
        const auto y = __builtin_bit_cast(vec<B, 16 * group>, b);
        for (int i = 16 * group - 1; i >= 0; --i) sums[i / group] += value_of(x[i]) * value_of(y[i]);
        return sums;
    }

    template <class Packed>
    static Sum value_of(Packed x) {
        if constexpr (std::is_same_v<Sum, float>) return __builtin_bit_cast(float, std::uint32_t{x} << 16U);
        else return x;
    }
};

constexpr auto sgemm = make_full_method<wide, float>("twin_avx512_sgemm");
constexpr auto dgemm = make_full_method<wide, double>("twin_avx512_dgemm");
constexpr auto cgemm = make_full_method<wide, cfloat>("twin_avx512_cgemm");
constexpr auto zgemm = make_full_method<wide, cdouble>("twin_avx512_zgemm");
constexpr auto bf16gemm = make_widening_method<wide, bfloat16, sgemm>("twin_avx512_bf16gemm");
constexpr auto f16gemm = make_widening_method<wide, float16, sgemm>("twin_avx512_f16gemm");
constexpr auto bf16_pairs =
    make_grouped_method<multiply_groups<bfloat16, std::uint16_t, std::uint16_t, float>>(
        "twin_avx512_bf16_bf16gemm");
constexpr auto i8_pairs =
    make_grouped_method<multiply_groups<int8, std::int16_t, std::int16_t, int>>("twin_avx512_i8gemm");
constexpr auto i8_quads =
    make_grouped_method<multiply_groups<int8, std::uint8_t, std::int8_t, int>>("twin_avx512_vnni_i8gemm");

constexpr const method* all_twins[] = {&sgemm,      &dgemm,    &cgemm,    &zgemm,  &bf16gemm,
                                       &bf16_pairs, &i8_pairs, &i8_quads, &f16gemm};

constexpr vector_set wide_vectors = make_vector_set<wide>("twin_avx512_vectors");

}  // namespace
}  // namespace pentad::kernels
#endif

namespace pentad::test {

std::span<const detail::method* const> twins() {
#if defined(__x86_64__)
    return kernels::all_twins;
#else
    return {};
#endif
}

const detail::vector_set* vector_twin() {
#if defined(__x86_64__)
    return &kernels::wide_vectors;
#else
    return nullptr;
#endif
}

}  // namespace pentad::test
