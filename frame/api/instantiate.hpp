// The types that the exported templates are compiled for.
#pragma once

#define PENTAD_FOR_EACH_BLAS_TYPE(apply) \
    apply(float) apply(double) apply(std::complex<float>) apply(std::complex<double>)

// The element of A and B, then that of C.
// clang-format off
#define PENTAD_FOR_EACH_PRODUCT_TYPE(apply)             \
    apply(float, float)                                 \
    apply(double, double)                               \
    apply(std::complex<float>, std::complex<float>)     \
    apply(std::complex<double>, std::complex<double>)   \
    apply(bfloat16, float)                              \
    apply(std::int8_t, std::int32_t)                    \
    apply(std::int8_t, float)                           \
    apply(std::int8_t, std::int8_t)
// clang-format on
