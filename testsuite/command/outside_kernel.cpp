// Kernels as an author outside the tree would build them. The variable FAULT gives them one of many faults.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>

#include <pentad/kernel.hpp>

namespace {

using pentad::index_t;

constexpr int mr = 5;
constexpr int nr = 3;

const std::string_view fault = std::getenv("FAULT") != nullptr ? std::getenv("FAULT") : "";

template <class T>
void touch(const T* address) {
    (void)*reinterpret_cast<const volatile char*>(address);
}

template <class Real>
Real multiply_add(Real x, Real y, Real z) {
    return std::fma(x, y, z);
}

template <class Real>
std::complex<Real> multiply_add(std::complex<Real> x, std::complex<Real> y, std::complex<Real> z) {
    return {std::fma(-x.imag(), y.imag(), std::fma(x.real(), y.real(), z.real())),
            std::fma(x.imag(), y.real(), std::fma(x.real(), y.imag(), z.imag()))};
}

template <class T>
T sum_at(const pentad::tile_args<T>& t, index_t i, index_t j) {
    const bool is_edge = t.m < mr || t.n < nr;
    const bool is_backwards = fault == "backwards" || (fault == "backwards_on_edges" && is_edge);
    const bool skips_zeros = fault == "skips_zeros";
    index_t k = fault == "drops_k_tail" && t.k > 4 ? t.k / 4 * 4 : t.k;
    if (fault == "counts_k_in_a_byte") k = static_cast<unsigned char>(k);

    // Chains of real by real, imaginary by imaginary, and the two mixed ones.
    decltype(std::real(T{})) rr = 0, ii = 0, ri = 0, ir = 0;
    const bool conj_b = t.conj_b && fault != "ignores_conj_b";
    for (index_t step = 0; step < k; ++step) {
        const index_t p = is_backwards ? k - 1 - step : step;
        const auto a = t.conj_a ? std::conj(t.a[p * mr + i]) : t.a[p * mr + i];
        const auto b = conj_b ? std::conj(t.b[p * nr + j]) : t.b[p * nr + j];
        if (skips_zeros && b.real() == 0) continue;
        rr = std::fma(a.real(), b.real(), rr);
        if constexpr (!std::is_floating_point_v<T>) {
            ii = std::fma(a.imag(), b.imag(), ii);
            ri = std::fma(a.real(), b.imag(), ri);
            ir = std::fma(a.imag(), b.real(), ir);
        }
    }
    if constexpr (std::is_floating_point_v<T>) return rr;
    else return {rr - ii, ri + ir};
}

template <class T>
void misbehave(const pentad::tile_args<T>& t, const pentad::auxinfo_t& next) {
    if (fault == "reads_past_a") touch(t.a + t.k * mr);
    if (fault == "reads_before_b") touch(t.b - 1);
    if (fault == "reads_hint") touch(static_cast<const T*>(next.c_next));
    if (fault == "reads_whole_column") touch(t.c + mr - 1);
    if (fault == "writes_below_tile" && t.m == 3) t.c[3] = 0;
    if (fault == "writes_panel") const_cast<T*>(t.b)[0] = 0;
    if (fault == "assumes_alignment" && reinterpret_cast<std::uintptr_t>(t.c) % sizeof(T) != 0) t.c[0] = 0;
    if (fault == "wrong_corner" && t.m == 4 && t.n == 2) t.c[3 + t.ldc] += 1;
    if (fault == "wrong_everywhere") t.c[0] += 1;
    if (fault == "aborts") std::abort();
    if (fault == "exits") std::_Exit(0);
    while (fault == "hangs" && std::is_same_v<T, double>) touch(t.a);  // each hang costs seconds
    if (fault == "zeroes_idle_lanes" && t.m < mr) {
        volatile double lane = 0;
        lane = lane * std::real(t.b[0]);
    }
}

template <class T>
void tile(const pentad::tile_args<T>& t, const pentad::auxinfo_t& next) {
    const T alpha = fault == "ignores_alpha" ? 1 : t.alpha;
    const index_t ldc = t.ldc;
    const bool reads_c = t.beta != T{} || fault == "reads_c_at_beta_zero";
    const bool has_narrow_offsets = fault == "narrow_offsets";
    for (index_t j = 0; j < t.n; ++j) {
        T* column = t.c + (has_narrow_offsets ? (j * ldc) & INT32_MAX : j * ldc);
        for (index_t i = 0; i < t.m; ++i)
            column[i] =
                multiply_add(alpha, sum_at(t, i, j), reads_c ? multiply_add(t.beta, column[i], T{}) : T{});
    }
    if (!fault.empty()) misbehave(t, next);
}

template <class T>
pentad::gemm_kernel<T> describe(const char* name) {
    using enum pentad::cpu_features;
    return {.contract = fault == "other_contract" ? 99 : pentad::kernel_contract_version,
            .name = name,
            .needs = fault == "impossible_cpu" ? neon | avx2 : none,
            .mr = fault == "huge_tile" ? 65 : mr,
            .nr = nr,
            .run = tile<T>};
}

}  // namespace

const pentad::gemm_kernel<float> pentad_sgemm_kernel = describe<float>("outside_s");
const pentad::gemm_kernel<double> pentad_dgemm_kernel = describe<double>("outside_d");
const pentad::gemm_kernel<std::complex<float>> pentad_cgemm_kernel =
    describe<std::complex<float>>("outside_c");
const pentad::gemm_kernel<std::complex<double>> pentad_zgemm_kernel =
    describe<std::complex<double>>("outside_z");
