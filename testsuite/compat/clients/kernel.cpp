// An out-of-tree kernel for each element type, which also counts the calls that break the contract.
#include <atomic>
#include <cmath>

#include <pentad/kernel.hpp>

namespace {

using pentad::index_t;

constexpr int mr = 3, nr = 2;

std::atomic<int> calls, bad_calls;

template <class T>
bool keeps_contract(const pentad::tile_args<T>& t, const pentad::auxinfo_t& next) {
    const auto is_aligned = [](const T* panel) { return reinterpret_cast<std::uintptr_t>(panel) % 64 == 0; };
    const auto is_tile = [](index_t m, index_t n) { return 1 <= m && m <= mr && 1 <= n && n <= nr; };
    return is_tile(t.m, t.n) && t.k >= 1 && is_aligned(t.a) && is_aligned(t.b) && next.a_next != nullptr &&
           next.b_next != nullptr && next.c_next != nullptr && is_tile(next.m_next, next.n_next);
}

/// One chain of FMAs, over every `step`th real number of the two panels' rows.
template <class Real>
Real chain(index_t k, const Real* a, const Real* b, int step, Real sign = 1) {
    Real sum = 0;
    for (index_t p = 0; p < k; ++p) sum = std::fma(sign * a[p * mr * step], b[p * nr * step], sum);
    return sum;
}

template <class Real>
Real updated(const pentad::tile_args<Real>& t, index_t i, index_t j, const Real& c) {
    return std::fma(t.alpha, chain(t.k, t.a + i, t.b + j, 1), t.beta == 0 ? Real{0} : t.beta * c);
}

template <class Real, class T = std::complex<Real>>
T updated(const pentad::tile_args<std::complex<Real>>& t, index_t i, index_t j, const std::complex<Real>& c) {
    const Real* a = reinterpret_cast<const Real*>(t.a + i);
    const Real* b = reinterpret_cast<const Real*>(t.b + j);
    const Real sign_a = t.conj_a ? -1 : 1, sign_b = t.conj_b ? -1 : 1;
    const T sum(chain(t.k, a, b, 2) - chain(t.k, a + 1, b + 1, 2, sign_a * sign_b),
                chain(t.k, a, b + 1, 2, sign_b) + chain(t.k, a + 1, b, 2, sign_a));
    const auto add_product = [](T to, T scalar, T x) {
        const Real re = std::fma(scalar.real(), x.real(), to.real());
        const Real im = std::fma(scalar.real(), x.imag(), to.imag());
        return T(std::fma(-scalar.imag(), x.imag(), re), std::fma(scalar.imag(), x.real(), im));
    };
    return add_product(t.beta == T{} ? T{} : add_product({}, t.beta, c), t.alpha, sum);
}

template <class T>
void run(const pentad::tile_args<T>& t, const pentad::auxinfo_t& next) {
    ++(keeps_contract(t, next) ? calls : bad_calls);
    for (index_t j = 0; j < t.n; ++j)
        for (index_t i = 0; i < t.m; ++i) t.c[i + j * t.ldc] = updated(t, i, j, t.c[i + j * t.ldc]);
}

template <class T>
constexpr pentad::gemm_kernel<T> named(const char* name) {
    return {.name = name, .mr = mr, .nr = nr, .run = run<T>, .blocks = {.mc = 30, .kc = 64, .nc = 40}};
}

}  // namespace

constinit const pentad::gemm_kernel<float> pentad_sgemm_kernel = named<float>("client_s");
constinit const pentad::gemm_kernel<double> pentad_dgemm_kernel = named<double>("client_d");
constinit const pentad::gemm_kernel<std::complex<float>> pentad_cgemm_kernel =
    named<std::complex<float>>("client_c");
constinit const pentad::gemm_kernel<std::complex<double>> pentad_zgemm_kernel =
    named<std::complex<double>>("client_z");

/// Whether a kernel has run since the last time that this was asked, and always within the contract.
extern "C" PENTAD_API bool kernel_was_called_well() { return calls.exchange(0) > 0 && bad_calls == 0; }
