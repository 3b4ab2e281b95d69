#include "kernels/avx512/isa.hpp"
#include "kernels/generic/grouped.hpp"

namespace pentad::kernels::methods {
namespace {

/// vpdpbusd, as assembly because GCC 12 copies the sums around the intrinsic.
struct multiply_quads {
    using isa = avx512;
    static constexpr cpu_features needs = isa::needs | cpu_features::avx512_vnni;
    using element = int8;
    using a_packed = std::uint8_t;
    using b_packed = std::int8_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    template <class Words>
    PENTAD_INLINE static Words multiply_add(Words a, Words b, Words sums) {
        asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
        return sums;
    }
};

}  // namespace

extern constinit const typed_method<std::int32_t> avx512_vnni_i8gemm =
    make_grouped_method<multiply_quads>("avx512_vnni_i8gemm");

}  // namespace pentad::kernels::methods
