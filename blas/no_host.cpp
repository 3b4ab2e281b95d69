// A library that stands alone has one width of integer, and nobody to hand a call to.
#include <pentad/pentad.h>

#include "frame/blas/host.hpp"

/// For an overlay that has this library as its host.
extern "C" PENTAD_API const int pentad_blas_integer_bits = PENTAD_INTEGER_BITS;

namespace pentad::blas {

constinit decltype(known_callers) known_callers = {};

bool passes_wide_integers(language of_call, const void* caller) noexcept {
    constexpr bool is_wide = PENTAD_INTEGER_BITS == 64;
    if (!is_wide) slot_of(of_call, caller).store(page_of(caller), std::memory_order_relaxed);
    return is_wide;
}

void* host_of_invalid_call(routine /*self*/, const void* /*caller*/, int /*position*/) noexcept {
    return nullptr;
}

void* host_of_vector_routine(routine /*self*/, const void* /*caller*/) noexcept { return nullptr; }

void* host_of_lapack_routine(routine /*self*/, const void* /*caller*/) noexcept { return nullptr; }

bool is_the_hosts_handler(const void* /*handler*/) noexcept { return false; }

}  // namespace pentad::blas
