// Compares a product with everything that knows the answer.
#pragma once

#include "testsuite/loops/harness/scenario.hpp"

namespace pentad::test {

/// The higher-precision reference always; the scalar model, bit for bit, wherever the summation order is
/// promised; and BLIS if the scenario asks. A and B are as stored. For the four floating-point types.
template <class T>
std::string check_with_oracles(const scenario& s, const detail::plan& how, bool fused, dense<T> a, dense<T> b,
                               const dense<T>& before, const dense<T>& after);

/// The exact integer product, of operands less their zero points.
std::string check_with_oracles(const scenario& s, const detail::plan& how, bool fused,
                               const dense<std::int64_t>& a, const dense<std::int64_t>& b,
                               const dense<std::int32_t>& before, const dense<std::int32_t>& after);

inline constexpr bool has_blis = PENTAD_TEST_HAS_BLIS;

}  // namespace pentad::test
