// Any level-3 operation as a value: what a provider is asked for.
#pragma once

#include <pentad/explanation.hpp>
#include <pentad/packed.hpp>

namespace pentad {

/// Combine with `|` to say what a provider offers. Below, ' transposes and * is the conjugate transpose.
enum class operation : std::uint32_t {
    gemm = 1U << 0U,   ///< C = alpha A B + beta C
    gemmt = 1U << 1U,  ///< the same, for one triangle of C
    symm = 1U << 2U,   ///< C = alpha A B + beta C, or alpha B A + beta C, for a symmetric A
    hemm = 1U << 3U,   ///< the same for a Hermitian A
    syrk = 1U << 4U,   ///< C = alpha A A' + beta C, for one triangle of C
    herk = 1U << 5U,   ///< C = alpha A A* + beta C, with real scalars
    syr2k = 1U << 6U,  ///< C = alpha A B' + alpha B A' + beta C
    her2k = 1U << 7U,  ///< C = alpha A B* + conj(alpha) B A* + beta C, with a real beta
    trmm = 1U << 8U,   ///< C = alpha A C, or alpha C A, for a triangular A
    trsm = 1U << 9U,   ///< the same with the inverse of A
};

constexpr operation operator|(operation a, operation b) noexcept {
    return static_cast<operation>(static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b));
}

/// T is float, double or either complex type. Members that the operation does not name are ignored.
template <class T>
struct request {
    operation op = operation::gemm;
    T alpha = T{1};
    matrix_view<const T> a = {};
    matrix_view<const T> b = {};
    T beta = T{0};
    matrix_view<T> c = {};
    pentad::side side = pentad::side::left;  ///< where A stands in symm, hemm, trmm and trsm
    triangle half = triangle::lower;         ///< of A in those four, and otherwise of C
    bool unit_diagonal = false;              ///< of A in trmm and trsm
    detail::reserved reserved = {};
};

/// For programs that choose the operation at run time. The functions in <pentad/level3.hpp> call this.
template <class T>
PENTAD_API void perform(const request<T>& what, const options& how = {});

/// What `perform` would do. The addresses are not used, and may be null.
template <class T>
PENTAD_API explanation explain(const request<T>& what, const options& how = {});

// These refuse any other T, which would otherwise be a link error.

template <class T>
    requires(!detail::blas_element<T>)
void perform(const request<T>&, const options& = {}) {
    detail::refuse_blas_element<T>();
}

template <class T>
    requires(!detail::blas_element<T>)
explanation explain(const request<T>&, const options& = {}) {
    return detail::refuse_blas_element<T>(), explanation{};
}

}  // namespace pentad
