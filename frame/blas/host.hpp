// The host: the BLAS that a caller would have reached without the overlay.
//
// `dgemm_` and `cblas_dgemm` take 32-bit integers in most libraries and 64-bit ones in some, and nothing in a
// call says which. So the overlay asks the caller's host. One process can hold hosts of both kinds, each
// loaded at any time by a plugin of its own, so the answer is kept for each page of calling code. The price
// is one table look-up a call, and a visit to the dynamic linker for the first call from each page.
//
// The overlay defines these functions in host.cpp and host_width.cpp, and the libraries that stand alone in
// blas/no_host.cpp.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace pentad::blas {

/// The two can have different hosts, as when GSL brings its own CBLAS.
enum class language : std::uint8_t { fortran, cblas };

/// Which of a routine's names a symbol has. docs/blas.md says who uses each.
enum class naming : std::uint8_t {
    plain,  // the integers are those of the caller's host
    scipy,  // 32-bit integers
    wide    // 64-bit integers, under any of three names
};

struct routine {
    const char* name;  // in lower case, without a prefix or a suffix
    language spoken;
    naming named;
};

/// The host's function for a routine, which is to get a call whose argument at `position` is invalid; or
/// null. Here and below, `caller` is a return address.
void* host_of_invalid_call(routine self, const void* caller, int position) noexcept;

/// The host's function for a routine of level 1 or 2, if PENTAD_OVERLAY leaves those to it; or null.
void* host_of_vector_routine(routine self, const void* caller) noexcept;

/// Likewise for one of LAPACK's.
void* host_of_lapack_routine(routine self, const void* caller) noexcept;

/// Whether an error handler came with another BLAS or a LAPACK. That library's own routines may never call
/// it: OpenBLAS's cblas_xerbla exits, and MKL's has other parameters.
bool is_the_hosts_handler(const void* handler) noexcept;

/// Whether the caller passes 64-bit integers to the plain names. False if it has no host.
/// Ask is_known_narrow first.
bool passes_wide_integers(language of_call, const void* caller) noexcept;

/// For each language, a slot for each page of code. It holds the page's number once that code is known to
/// pass 32-bit integers. Only pages that lie a multiple of 256 MiB apart compete, and few slots are ever
/// touched.
using caller_slot = std::atomic<std::uintptr_t>;
[[gnu::visibility("hidden")]] extern std::array<std::array<caller_slot, 65536>, 2> known_callers;

inline std::uintptr_t page_of(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) / 4096;
}

[[gnu::always_inline]] inline caller_slot& slot_of(language of_call, const void* caller) {
    return known_callers[static_cast<std::size_t>(of_call)][static_cast<std::uint16_t>(page_of(caller))];
}

/// The short cut for the usual caller. False says nothing.
[[gnu::always_inline]] inline bool is_known_narrow(language of_call, const void* caller) {
    return slot_of(of_call, caller).load(std::memory_order_relaxed) == page_of(caller);
}

}  // namespace pentad::blas
