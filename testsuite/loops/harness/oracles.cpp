#include "testsuite/loops/harness/oracles.hpp"

#include "testsuite/loops/harness/circumstances.hpp"
#include "testsuite/loops/harness/values.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/support/reference.hpp"
#include "testsuite/support/text.hpp"

// BLIS's, as this program does not link Pentad's. Its header is larger than all of these tests.
using fortran_gemm = void(const char*, const char*, const int*, const int*, const int*, const void*,
                          const void*, const int*, const void*, const int*, const void*, void*, const int*);
extern "C" fortran_gemm sgemm_, dgemm_, cgemm_, zgemm_;

namespace pentad::test {
namespace {

/// For operands whose parts lie in [-1, 1].
template <class T>
std::string check_with_blis(const scenario& s, const dense<T>& a, const dense<T>& b, dense<T> c,
                            const dense<T>& actual) {
    using real = detail::real_t<T>;
    const T alpha = value_of<T>(s.alpha), beta = value_of<T>(s.beta);
    const int m = static_cast<int>(s.m), n = static_cast<int>(s.n), k = static_cast<int>(s.k);
    if constexpr (has_blis) {
        constexpr bool is_single = std::is_same_v<real, float>;
        fortran_gemm* gemm =
            detail::is_complex<T> ? (is_single ? cgemm_ : zgemm_) : (is_single ? sgemm_ : dgemm_);
        gemm("N", "N", &m, &n, &k, &alpha, a.values.data(), &m, b.values.data(), &k, &beta, c.values.data(),
             &m);
    }
    // Each of the two is within the bound of the exact value.
    constexpr int parts = detail::parts<T>;
    const double magnitude = parts * parts * (std::abs(alpha) * parts * k + std::abs(beta));
    const double tolerance = parts * (k + 2) * std::numeric_limits<real>::epsilon() * magnitude;
    for (index_t j = 0; j < s.n; ++j)
        for (index_t i = 0; i < s.m; ++i)
            if (!(std::abs(actual(i, j) - c(i, j)) <= tolerance))
                return element_text(i, j) + " is " + number_text(actual(i, j)) + ", but BLIS has " +
                       number_text(c(i, j));
    return {};
}

template <class T>
void clear_imaginary_diagonal(dense<T>& c) {
    if constexpr (detail::is_complex<T>)
        for (index_t i = 0; i < c.m; ++i) c(i, i).imag(0);
}

template <class T>
std::string check_with_model(const scenario& s, index_t kc, const dense<T>& a, const dense<T>& b, dense<T> c,
                             const dense<T>& actual) {
    if (s.has_real_diagonal()) clear_imaginary_diagonal(c);
    with_rounding(s.mode, [&] {
        c = model_product(value_of<T>(s.alpha), a, b, value_of<T>(s.beta), c, kc, s.conj_a, s.conj_b);
    });
    // The other triangle holds NaN, and still does in the model unless beta is 0.
    if (s.updates_triangle())
        c = tabulate<T>(s.m, s.n, [&](index_t i, index_t j) {
            return in_part(s.triangle(), i, j) ? c(i, j) : poison<T>();
        });
    if (s.has_real_diagonal()) clear_imaginary_diagonal(c);
    const std::string fault = check_same_bits(c, actual);
    return fault.empty() ? fault : "by the summation order with KC = " + std::to_string(kc) + ", " + fault;
}

}  // namespace

template <class T>
std::string check_with_oracles(const scenario& s, const detail::plan& how, bool fused, dense<T> a, dense<T> b,
                               const dense<T>& before, const dense<T>& after) {
    if (s.is_rank_k()) b = transposed(a);
    if (s.is_mirrored()) {
        dense<T>& half = s.on_right ? b : a;
        half = mirrored(half, s.triangle(), s.op == operation::hemm);
    }
    const dense<T> seen_a = conjugated(a, s.conj_a), seen_b = conjugated(b, s.conj_b);
    const check_options options = {s.updates_triangle() ? s.triangle() : part::whole, s.has_real_diagonal(),
                                   s.mode != rounding::nearest};
    std::string fault =
        check_product(value_of<T>(s.alpha), seen_a, seen_b, value_of<T>(s.beta), before, after, options);
    if (fault.empty() && (s.portable || (fused && how.route != path::dot && how.route != path::vector)))
        fault = check_with_model(s, s.portable ? 256 : how.blocks.kc, a, b, before, after);
    if (fault.empty() && s.against_blis) fault = check_with_blis(s, seen_a, seen_b, before, after);
    return fault;
}

template std::string check_with_oracles(const scenario&, const detail::plan&, bool, dense<float>,
                                        dense<float>, const dense<float>&, const dense<float>&);
template std::string check_with_oracles(const scenario&, const detail::plan&, bool, dense<double>,
                                        dense<double>, const dense<double>&, const dense<double>&);
template std::string check_with_oracles(const scenario&, const detail::plan&, bool, dense<cfloat>,
                                        dense<cfloat>, const dense<cfloat>&, const dense<cfloat>&);
template std::string check_with_oracles(const scenario&, const detail::plan&, bool, dense<cdouble>,
                                        dense<cdouble>, const dense<cdouble>&, const dense<cdouble>&);

std::string check_with_oracles(const scenario& s, const detail::plan&, bool, const dense<std::int64_t>& a,
                               const dense<std::int64_t>& b, const dense<std::int32_t>& before,
                               const dense<std::int32_t>& after) {
    return check_same_bits(
        integer_product(a, b, s.beta == scalar::zero ? dense<std::int32_t>(s.m, s.n) : before), after);
}

}  // namespace pentad::test
