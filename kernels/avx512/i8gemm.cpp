#include "kernels/avx512/isa.hpp"
#include "kernels/generic/grouped/method.hpp"

namespace pentad::kernels::methods {
namespace {

/// Bytes are widened to 16 bits, because vpmaddubsw saturates.
struct multiply_pairs {
    using isa = avx512;
    static constexpr cpu_features needs = isa::needs;
    using element = int8;
    using a_packed = std::uint16_t;
    using b_packed = std::int16_t;
    static constexpr int vectors = 3;
    static constexpr int cols = 8;

    template <class Words>
    PENTAD_INLINE static Words multiply_add(Words a, Words b, Words sums) {
        // As assembly, or GCC regroups the additions of unrolled steps, and spills the sums.
        Words products;
        asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sums), "=&v"(products) : "v"(a), "v"(b));
        return sums;
    }
};

}  // namespace

extern constinit const typed_method<std::int32_t> avx512_i8gemm =
    make_grouped_method<multiply_pairs>("avx512_i8gemm");

}  // namespace pentad::kernels::methods
