// Random level-3 calls with their operands, for whichever interface is under test.
#pragma once

#include <array>
#include <optional>

#include <pentad/request.hpp>

#include "testsuite/support/matrix.hpp"

namespace pentad::test {

template <class T>
matrix_view<T> view(const matrix<T>& x) {
    return {x.data(), x.rows(), x.cols(), x.rs(), x.cs()};
}

struct named_operation {
    operation op;
    const char* name;
};

inline constexpr std::array<named_operation, 10> all_operations = {{
    {operation::gemm, "gemm"},
    {operation::gemmt, "gemmt"},
    {operation::symm, "symm"},
    {operation::hemm, "hemm"},
    {operation::syrk, "syrk"},
    {operation::herk, "herk"},
    {operation::syr2k, "syr2k"},
    {operation::her2k, "her2k"},
    {operation::trmm, "trmm"},
    {operation::trsm, "trsm"},
}};

enum class storage {
    blas_columns,  // only what BLAS can say
    blas_rows,
    any,  // any strides, and conjugation alone
};

/// The flags and sizes of a call, with the meanings that BLAS gives them. 'R' conjugates without transposing.
struct call_shape {
    operation op;
    storage how;
    char transa = 'N', transb = 'N';
    bool on_left, is_lower, is_unit;
    index_t m, n, k;

    call_shape(operation which, storage stored, bool is_complex, index_t largest, random_source& random);

    bool is(operation set) const { return (static_cast<unsigned>(op) & static_cast<unsigned>(set)) != 0; }
    bool is_hermitian() const { return is(operation::hemm | operation::herk | operation::her2k); }
    bool is_triangular() const { return is(operation::trmm | operation::trsm); }
    bool has_square_a() const { return is_triangular() || is(operation::symm | operation::hemm); }
    part half() const { return is_lower ? part::lower : part::upper; }
    std::string text() const;
};

/// Whatever must not be read is poison, and the inputs are read-only. `slack` is the room, in real
/// numbers, between each operand and its guard page.
template <class T>
struct level3_case : call_shape {
    T alpha, beta;
    std::optional<matrix<T>> a, b, c;
    dense<T> c_before;

    level3_case(operation which, storage stored, index_t largest, random_source& random, index_t slack = 0);

    request<T> as_request() const;
    /// Empty if C now holds the right result.
    std::string check() const;
    bool c_is_untouched() const;
};

template <class Visit>
void for_each_blas_type(const Visit& visit) {
    visit(float{}, 's');
    visit(double{}, 'd');
    visit(cfloat{}, 'c');
    visit(cdouble{}, 'z');
}

}  // namespace pentad::test
