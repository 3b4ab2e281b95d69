// One call in BLAS terms, without its data.
#pragma once

#include <string>

#include "bench/shapes/routines.hpp"

namespace pentad::bench {

struct extents {
    index_t rows = 0, cols = 0, ld = 1;

    index_t span() const { return ld * cols; }
};

/// The operands are column-major. At level 3, alpha is 1 and the result is m x n; trmm and trsm keep it in C.
/// At level 2, A is m x n with k diagonals beside the main one, if it is a band. At level 1, m is the length.
/// In LAPACK, A is m x n, and k columns of B follow it.
struct shape {
    element type = element::d;
    const routine* kind = routines.data();
    std::string flags = "NN";
    index_t m = 0, n = 0, k = 0;
    index_t ld = 0;  // of each operand whose columns are no longer than this
    index_t batch = 1;
    index_t beta = 1;
    index_t kl = 0;  // how many of gbmv's k diagonals lie below the main one

    template <class... Operations>
    bool is(Operations... any) const {
        return ((kind->op == any) || ...);
    }
    template <class... Actions>
    bool does(Actions... any) const {
        return ((kind->does == any) || ...);
    }
    /// Whether this is one of `routine::arguments`.
    bool takes(std::string_view argument) const;

    bool is_lapack() const { return kind->does >= action::factorise; }
    /// Zero for LAPACK.
    int level() const {
        return is_lapack() ? 0 : does(action::none) ? 3 : kind->does >= action::product ? 2 : 1;
    }
    bool is_sided() const { return kind->flags.starts_with('s'); }
    bool is_general() const { return kind->name[0] == 'g'; }
    bool is_triangular() const { return kind->name[0] == 't'; }
    bool is_hermitian() const { return kind->name[0] == 'h'; }
    bool is_band() const { return level() == 2 && kind->name[1] == 'b'; }
    bool is_packed() const { return level() == 2 && kind->name[1] == 'p'; }
    bool updates_triangle() const { return level() == 3 && kind->flags.starts_with('u'); }
    bool returns_value() const { return does(action::dot, action::norm, action::sum, action::search); }
    bool overwrites_x() const { return is_triangular() || does(action::scale, action::swap, action::rotate); }
    bool is_empty() const { return m == 0 || n == 0 || depth() == 0 || batch == 0; }

    /// The flag with this letter in `routine::flags`, or 'N' if the routine has none.
    char flag(char role) const;
    /// Whether A's flag transposes it. R only conjugates.
    bool transposes() const { return flag('a') == 'T' || flag('a') == 'C'; }
    /// Below level 3: whether A is conjugated in a product, x in a dot product, or y in an update.
    bool conjugates() const;
    /// The length of the longest sum.
    index_t depth() const;
    /// At level 2, the stored diagonals on each side of the main one.
    index_t diagonals_below() const;
    index_t diagonals_above() const;

    /// As they are stored. Below level 3, c is whatever the call writes or returns, with x and y as two
    /// columns if it writes both. Of what is only read, x is b, and A or else y is a. In LAPACK, a
    /// is what c starts as, and b has a column each for the pivots or tau, the workspace and `info`.
    extents a() const;
    extents b() const;
    extents c() const;

    double flops() const;
    double bytes() const;
    /// Those of c alone.
    double result_bytes() const;
    std::string routine_name() const;
    /// As a line of a shape file, such as "dgemm NT 936 64 1024".
    std::string text() const;
};

inline shape gemm_shape(element type, const char* flags, index_t m, index_t n, index_t k) {
    return {.type = type, .flags = flags, .m = m, .n = n, .k = k};
}

/// Bytes in an element of A or B, and in one of C.
std::size_t input_bytes(element type);
std::size_t output_bytes(element type);

}  // namespace pentad::bench
