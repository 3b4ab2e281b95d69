// The contract between Pentad and a microkernel. docs/kernels.md is the tutorial.
#pragma once

#include <pentad/types.hpp>

namespace pentad {

/// Rises whenever the contract is extended. A library takes kernels of its own version and all earlier ones.
inline constexpr int kernel_contract_version = 1;

/// What a kernel needs from the CPU and the operating system. Combine with `|`.
enum class cpu_features : std::uint64_t {
    none = 0,
    avx2 = 1U << 0U,  ///< with F16C
    fma = 1U << 1U,
    avx512 = 1U << 2U,  ///< F, CD, DQ, BW and VL
    avx512_vnni = 1U << 3U,
    avx512_bf16 = 1U << 4U,
    avx_vnni = 1U << 5U,
    amx = 1U << 6U,  ///< TILE, INT8 and BF16; Pentad asks Linux for the tiles, and the kernel configures them
    neon = 1U << 16U,
    neon_dot = 1U << 17U,
    neon_i8mm = 1U << 18U,
    neon_bf16 = 1U << 19U,
};

constexpr cpu_features operator|(cpu_features a, cpu_features b) noexcept {
    return static_cast<cpu_features>(static_cast<std::uint64_t>(a) | static_cast<std::uint64_t>(b));
}

constexpr cpu_features operator&(cpu_features a, cpu_features b) noexcept {
    return static_cast<cpu_features>(static_cast<std::uint64_t>(a) & static_cast<std::uint64_t>(b));
}

/// The operands of the next microkernel call on this thread. They are never null, but they may not be
/// packed yet, or even mapped: prefetch them, never read them.
struct auxinfo_t {
    const void* a_next;
    const void* b_next;
    const void* c_next;
    index_t m_next;    ///< rows of the next tile of C
    index_t n_next;    ///< its columns
    index_t ldc_next;  ///< elements from one of its columns to the next
};

/// One microkernel call. For each i < m and j < n:
///
///     sum = +0;  for p in [0, k):  sum = fma(a[p * MR + i], b[p * NR + j], sum)
///     c[i + j * ldc] = fma(alpha, sum, beta * c[i + j * ldc])
///
/// When beta is 0, C is not read and `beta * c` is +0. Nothing outside the m x n tile is read or written.
/// The panels are always MR and NR wide: past m and n they repeat a live row or column, so a kernel may
/// compute a whole tile without raising a false floating-point flag. docs/guarantees.md gives the order of
/// the operations for complex elements.
template <class T>
struct tile_args {
    index_t m;   ///< 1 to MR
    index_t n;   ///< 1 to NR
    index_t k;   ///< at least 1
    const T* a;  ///< k columns of MR elements, starting on a 64-byte boundary
    const T* b;  ///< k rows of NR elements, starting on a 64-byte boundary
    T* c;        ///< aligned only to a real element
    index_t ldc;
    T alpha;
    T beta;
    bool conj_a;  ///< use the conjugate of each element of a; false for real types
    bool conj_b;
};

/// The cache blocks of the five loops. Zero leaves the choice to Pentad.
struct blocksizes {
    index_t mc = 0;  ///< rows of the packed block of A, which stays in L2
    index_t kc = 0;  ///< the longest chain of FMAs
    index_t nc = 0;  ///< columns of the packed panel of B, which stays in L3
};

/// The largest MR or NR that a kernel may have.
inline constexpr int max_tile_extent = 64;

namespace detail {
template <class T>
struct kernel_slots;
}

/// Describes a microkernel for float, double, std::complex<float> or std::complex<double>.
template <class T>
struct gemm_kernel {
    int contract = kernel_contract_version;
    const char* name = nullptr;
    cpu_features needs = cpu_features::none;
    int mr = 0;
    int nr = 0;
    void (*run)(const tile_args<T>& tile, const auxinfo_t& next) = nullptr;
    blocksizes blocks = {};
    /// Not read. It keeps its place so that the layout stays as released. Leave it null.
    const detail::kernel_slots<T>* slots = nullptr;
    detail::reserved reserved = {};
};

}  // namespace pentad

// A shared object offers its kernels by defining any of these.
extern "C" {
PENTAD_API extern const pentad::gemm_kernel<float> pentad_sgemm_kernel;
PENTAD_API extern const pentad::gemm_kernel<double> pentad_dgemm_kernel;
PENTAD_API extern const pentad::gemm_kernel<std::complex<float>> pentad_cgemm_kernel;
PENTAD_API extern const pentad::gemm_kernel<std::complex<double>> pentad_zgemm_kernel;
}
