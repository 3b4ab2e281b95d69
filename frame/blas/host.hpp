// The host: the BLAS that a caller would have reached without the overlay.
//
// `dgemm_` and `cblas_dgemm` take 32-bit integers in most libraries and 64-bit ones in some, and nothing in a
// call says which. So the overlay asks the caller's host. One process can hold hosts of both kinds, each
// loaded at any time by a plugin of its own, so the answer is kept for each page of calling code. The price
// is one table look-up a call, and a visit to the dynamic linker for the first call from each page.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace pentad::blas {

/// The two can have different hosts, as when GSL brings its own CBLAS.
enum class language : std::uint8_t { fortran, cblas };

/// The host's definition of `symbol`, or null. `caller` is a return address.
void* host_definition(const char* symbol, const void* caller) noexcept;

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
