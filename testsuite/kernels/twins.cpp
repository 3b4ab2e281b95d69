#include "testsuite/kernels/twins.hpp"

#if defined(__x86_64__)
#include "kernels/generic/grouped/method.hpp"
#include "kernels/generic/kernel.hpp"
#include "kernels/generic/matrix_unit/method.hpp"
#include "kernels/generic/normwise/method.hpp"
#include "kernels/generic/vectors/vector_set.hpp"
#include "testsuite/kernels/twin_instructions.hpp"

namespace pentad::kernels {
namespace {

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
    make_grouped_method<multiply_groups<int8, std::uint16_t, std::int16_t, int>>("twin_avx512_i8gemm");
constexpr auto i8_quads = make_grouped_method<twin_unit::dot>("twin_avx512_vnni_i8gemm");
constexpr auto narrower_quads =
    make_grouped_method<multiply_groups<int8, std::uint8_t, std::int8_t, int, portable<32>, 4>>(
        "twin_avx_vnni_i8gemm");
constexpr auto i8_tiles = make_unit_method<twin_unit, int8>("twin_amx_i8gemm");
constexpr auto bf16_tiles = make_unit_method<twin_unit, bfloat16>("twin_amx_bf16gemm");

constexpr const method* all_twins[] = {&sgemm,    &dgemm,          &cgemm,    &zgemm,
                                       &bf16gemm, &bf16_pairs,     &i8_pairs, &i8_quads,
                                       &f16gemm,  &narrower_quads, &i8_tiles, &bf16_tiles};

constexpr vector_set wide_vectors = make_vector_set<wide>("twin_avx512_vectors");

constexpr normwise_methods<plain_steps<wide>> plain("twin_avx512_normwise");
constexpr normwise_methods<winograd_steps<wide, 2, 8>> paired("twin_avx512_winograd");
constexpr normwise_set wide_normwise = {wide::needs, plain.by_type(), paired.by_type()};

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

const detail::normwise_set* normwise_twin() {
#if defined(__x86_64__)
    return &kernels::wide_normwise;
#else
    return nullptr;
#endif
}

}  // namespace pentad::test
