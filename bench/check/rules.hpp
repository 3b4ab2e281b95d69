// The rules of the kernel contract, and the calls that test each one.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include <pentad/types.hpp>

namespace pentad::bench {

struct rule {
    const char* name;
    const char* statement;
};

namespace rules {
inline constexpr rule descriptor{"descriptor", "the descriptor is complete and within its limits"};
inline constexpr rule edges{"edges", "the product is right for every m up to MR and n up to NR"};
inline constexpr rule depth{"depth", "the product is right for every k, short or long"};
inline constexpr rule scalars{"scalars", "the result is alpha A B + beta C for any alpha and beta"};
inline constexpr rule beta_zero{"beta-zero", "C is not read when beta is 0"};
inline constexpr rule conjugation{"conjugation", "conj_a and conj_b conjugate the panels"};
inline constexpr rule integers{"integers", "integer sums are exact for any values, signs and zero points"};
inline constexpr rule strides{"strides", "C may have any leading dimension and any alignment"};
inline constexpr rule tile_bounds{"tile-bounds", "nothing outside the m x n tile of C is read or written"};
inline constexpr rule panel_bounds{"panel-bounds", "nothing outside the panels of A and B is read"};
inline constexpr rule constant_panels{"constant-panels", "the panels of A and B are not written"};
inline constexpr rule hints{"hints", "the pointers in auxinfo_t are only prefetched, never read"};
inline constexpr rule edge_rounding{"edge-rounding", "an edge tile rounds exactly as a full tile does"};
inline constexpr rule order{"order", "each sum is one chain of FMAs from +0, and one FMA adds it to beta C"};
inline constexpr rule special_values{"special-values", "Inf and NaN reach exactly the elements they should"};
inline constexpr rule flags{"flags", "idle lanes raise no floating-point flag"};
inline constexpr rule completion{"completion", "the kernel returns"};

// For the other tiles of built-in kernels.
inline constexpr rule thin{"thin", "the thin tiles are right for an A in each layout"};
inline constexpr rule unit_bits{"unit-bits", "weights give the same bits with and without the matrix unit"};
inline constexpr rule terms{"terms", "products that multiply less are exact on small whole numbers"};

// For the kernels of levels 1 and 2.
inline constexpr rule lengths{"lengths", "the result is right for every length, flag and form of storage"};
inline constexpr rule placement{"placement", "the bits depend on no address, step or leading dimension"};
inline constexpr rule unread_y{"beta-zero", "y is not read when beta is 0"};
inline constexpr rule operand_bounds{"operand-bounds", "nothing outside an operand is read or written"};
inline constexpr rule constant_inputs{"constant-inputs", "an input is not written"};
}  // namespace rules

/// Where C lies. The panels touch an unreadable page too: at their start for `after_guard`, else at their
/// end.
enum class placement : std::uint8_t {
    framed,        // amid other elements, which must keep their values
    tight,         // likewise, with ldc = m and the least alignment allowed
    before_guard,  // each column ends at an unreadable page
    after_guard,   // each column starts at one
    far_apart,     // the last column is more than 2^31 elements from the first
};

enum class contents : std::uint8_t { random, nan_in_c, infinities, infinity_times_zero, extremes };

/// What the reference sums depend on. An edge tile uses the first rows and columns of the full tile's data.
struct panel_case {
    index_t k = 16;  // a multiple of any likely unrolling, and of a cache line
    contents values = contents::random;
    bool conj_a = false, conj_b = false;
    bool unsigned_a = false, unsigned_b = false;
    std::int32_t a_zero = 0, b_zero = 0;

    bool operator==(const panel_case&) const = default;
};

struct tile_case {
    const rule* tests = &rules::edges;  // the rule that a wrong result breaks
    index_t m = 1, n = 1;
    panel_case panels = {};
    std::complex<double> alpha = 1, beta = 1;
    placement place = placement::framed;
};

inline constexpr index_t longest_k = 1031;

struct kernel_traits {
    int mr, nr;
    bool is_complex, is_integer;
    bool has_fixed_order;
};

/// Every call to make. A rule comes after those that it relies on, and its smaller tiles come first.
std::vector<tile_case> cases_for(const kernel_traits& kernel);

/// Such as "m = 3, n = 1, k = 2, alpha = 1, beta = 0".
std::string describe(const tile_case& call);

}  // namespace pentad::bench
