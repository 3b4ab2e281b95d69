// One call of a routine of level 1 or 2: its arguments, where its operands lie, and their values.
#pragma once

#include <algorithm>

#include "testsuite/blas/symbols.hpp"
#include "testsuite/vectors/harness/routines.hpp"

namespace pentad::test {

/// Every operand lies against a guard page.
struct placement {
    bool at_start = false;  // the page below, in place of the one above
    index_t shift = 0;      // real numbers between the operand and that page
    /// Each column, and each element of a vector whose increment is not 1 or -1, has guard pages of its own.
    /// The other triangle, or a unit diagonal, lies in them.
    bool fenced = false;
};

struct vector_call {
    const vector_routine* routine;
    index_t m = 0, n = 0;    // of A before any transposition; equal unless the routine takes m
    index_t kl = 0, ku = 0;  // equal unless the routine takes both
    char uplo = 'L', trans = 'N', diag = 'N';
    cdouble alpha = 1, beta = 1;
    std::array<double, 5> rotation = {};  // rotm's flag, and all of its H by columns
    index_t incx = 1, incy = 1;
    index_t pad = 0;  // spare elements between the lines of A
    bool by_rows = false;
    spelling spelt = all_spellings()[5];
    placement place = {};
    /// The values are small integers, so that no order of summation rounds.
    bool is_exact = false;
    std::uint64_t seed = 0;

    /// There an empty x or a negative stride does not end a call, and the members below may be used.
    bool is_in_cpp = false;
    bool is_hermitian = true;         // if the routine has a symmetric matrix of complex numbers
    index_t step = 1, line_sign = 1;  // within a line of A, and the direction from one line to the next
    bool conjugate_x = false, conjugate_y = false, conjugate_a = false;

    bool transposes() const { return trans == 'T' || trans == 'C'; }
    index_t x_size() const { return transposes() || routine->writes_a() ? m : n; }
    index_t y_size() const { return transposes() || routine->writes_a() ? n : m; }
    /// Whether the reference BLAS returns before it touches an operand.
    bool returns_at_once() const;
    /// Whether alpha = 0 hides A and x.
    bool ignores_inputs() const;
    std::string symbol() const { return spelt.prefix + routine->name + spelt.suffix; }
    std::string text() const;

    /// How many diagonals of A hold data, below and above the main one. -1 leaves out the main one too.
    std::pair<index_t, index_t> diagonals() const;

    /// Visits (i, j, place in vector_values::a) for each element that holds data.
    template <class Visit>
    void for_each_element(const Visit& visit) const {
        const auto [below, above] = diagonals();
        std::size_t count = 0;
        for (index_t j = 0; routine->has_matrix() && j < n; ++j)
            for (index_t i = std::max<index_t>(j - above, 0); i < std::min(j + below + 1, m); ++i)
                visit(i, j, count++);
    }
};

/// What the operands stand for. A vector whose increment is zero has one value.
struct vector_values {
    std::vector<cdouble> a, x, y;
    cdouble result = 0;  // of a reduction; an index counts from 0, and is -1 if there is none
};

/// Flags, scalars that are not zero, a band, a language, a layout, and the rest as draw_storage does.
/// A routine that takes no m ignores `rows`.
vector_call draw_call(const vector_routine& routine, index_t rows, index_t cols, random_source& random,
                      bool is_exact = false);

/// All that may not change a result's bits: increments that are not zero, padding and placement.
void draw_storage(vector_call& call, random_source& random);

/// A triangle that is to be solved is well conditioned.
vector_values draw_values(const vector_call& call);

}  // namespace pentad::test
