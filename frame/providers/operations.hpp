// Facts about the level-3 operations, whoever computes them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <utility>

#include <pentad/request.hpp>

#include "kernels/elements.hpp"

namespace pentad::detail {

constexpr bool is_among(operation op, operation set) noexcept {
    return (static_cast<std::uint32_t>(op) & static_cast<std::uint32_t>(set)) != 0;
}

inline constexpr operation general_products = operation::gemm | operation::gemmt;
inline constexpr operation symmetric_products = operation::symm | operation::hemm;
inline constexpr operation rank_k_updates = operation::syrk | operation::herk;
inline constexpr operation rank_2k_updates = operation::syr2k | operation::her2k;
inline constexpr operation triangular_operations = operation::trmm | operation::trsm;
inline constexpr operation hermitian_operations = operation::hemm | operation::herk | operation::her2k;
inline constexpr operation with_square_a = symmetric_products | triangular_operations;
inline constexpr operation with_b = general_products | symmetric_products | rank_2k_updates;

inline constexpr std::array<std::string_view, 10> operation_names = {
    "gemm", "gemmt", "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm"};

constexpr std::size_t index_of(operation op) noexcept {
    return static_cast<std::size_t>(std::countr_zero(static_cast<std::uint32_t>(op)));
}

constexpr triangle opposite(triangle half) noexcept {
    return half == triangle::lower ? triangle::upper : triangle::lower;
}

/// The same computation, written for the transpose of C.
template <class T>
request<T> for_transposed_c(request<T> r) noexcept {
    r.c = transposed(r.c);
    r.half = opposite(r.half);
    r.side = r.side == side::left ? side::right : side::left;
    if (is_among(r.op, general_products | operation::her2k)) std::swap(r.a, r.b);
    if (is_among(r.op, general_products | with_square_a)) {
        r.a = transposed(r.a);
        r.b = transposed(r.b);
    } else if (is_complex<T> && is_among(r.op, hermitian_operations)) {
        r.a = conjugated(r.a);
        r.b = conjugated(r.b);
    }
    return r;
}

template <class T>
bool multiplies_anything(const request<T>& r) noexcept {
    return r.c.rows > 0 && r.c.cols > 0 && r.a.cols > 0 && r.alpha != T{};
}

}  // namespace pentad::detail
