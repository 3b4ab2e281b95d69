// Judges factors and solutions by their backward error, in higher precision and within the bounds of
// docs/guarantees.md. Each check returns an empty string, or names the first fault.
#pragma once

#include "testsuite/support/reference.hpp"

namespace pentad::test {

/// Also that no multiplier is larger than partial pivoting allows.
std::string check_lu(const wide_matrix& a, const wide_matrix& factors, const std::vector<index_t>& pivots);

/// Of the leading `order` rows and columns. Only the lower triangles are read.
std::string check_cholesky(const wide_matrix& a, const wide_matrix& l, index_t order);

/// Also that each reflector is unitary, and that R's diagonal is real.
std::string check_qr(const wide_matrix& a, const wide_matrix& factors, const wide_matrix& tau);

/// Each column of A X - B is small beside the norms of A and X. For `least_squares`, A* times it is.
std::string check_solution(const wide_matrix& a, const wide_matrix& x, const wide_matrix& b,
                           bool least_squares = false);

}  // namespace pentad::test
