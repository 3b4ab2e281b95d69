// Facts about the level-3 operations, whoever computes them.
#pragma once

#include <array>
#include <bit>
#include <string_view>

#include <pentad/request.hpp>

namespace pentad::detail {

constexpr bool is_among(operation op, operation set) noexcept {
    return (static_cast<std::uint32_t>(op) & static_cast<std::uint32_t>(set)) != 0;
}

inline constexpr operation general_products = operation::gemm | operation::gemmt;
inline constexpr operation symmetric_products = operation::symm | operation::hemm;
inline constexpr operation rank_k_updates = operation::syrk | operation::herk;
inline constexpr operation rank_2k_updates = operation::syr2k | operation::her2k;
inline constexpr operation rank_updates = rank_k_updates | rank_2k_updates;
inline constexpr operation triangular_operations = operation::trmm | operation::trsm;
inline constexpr operation hermitian_operations = operation::hemm | operation::herk | operation::her2k;
inline constexpr operation with_square_a = symmetric_products | triangular_operations;
inline constexpr operation with_b = general_products | symmetric_products | rank_2k_updates;

inline constexpr std::array<std::string_view, 10> operation_names = {
    "gemm", "gemmt", "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm"};

constexpr std::size_t index_of(operation op) noexcept {
    return static_cast<std::size_t>(std::countr_zero(static_cast<std::uint32_t>(op)));
}

}  // namespace pentad::detail
