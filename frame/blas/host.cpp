#include "frame/blas/host.hpp"

#include <pentad/pentad.h>

#include "os/symbol_scope.hpp"

// Null unless a BLAS was there when the overlay was loaded. That one is then the host of every caller.
extern "C" {
[[gnu::weak]] PENTAD_API std::int32_t isamax_(const std::int64_t* n, const float* x,
                                              const std::int64_t* step);
[[gnu::weak]] PENTAD_API std::int32_t cblas_isamax(std::int64_t n, const float* x, std::int64_t step);
}

namespace pentad::blas {

constinit decltype(known_callers) known_callers = {};

namespace {

void* linked_isamax(language of_call) {
    return of_call == language::fortran ? reinterpret_cast<void*>(isamax_)
                                        : reinterpret_cast<void*>(cblas_isamax);
}

/// Passes a length that is 2 to a library that reads half of it, and negative to one that reads it all.
bool reads_wide_integers(language of_call, void* isamax) {
    const auto finds_the_second = [&](std::int64_t n) {
        constexpr std::array<float, 2> x = {1, 2};
        constexpr std::int64_t step = 1;
        return of_call == language::fortran
                   ? reinterpret_cast<decltype(&isamax_)>(isamax)(&n, x.data(), &step) == 2
                   : reinterpret_cast<decltype(&cblas_isamax)>(isamax)(n, x.data(), step) == 1;
    };
    return isamax != nullptr && !finds_the_second(2 - (std::int64_t{1} << 32)) && finds_the_second(2);
}

/// Any doubt gives false: half of a 64-bit integer is nearly always its value, but the bytes beside a 32-bit
/// one may be anything.
bool host_is_wide(language of_call, const void* caller) {
    void* linked = linked_isamax(of_call);
    if (linked != nullptr && !reads_wide_integers(of_call, linked)) return false;
    // A program may carry an isamax of its own, so ask the library that would have done the multiplying.
    const bool is_fortran = of_call == language::fortran;
    const void* gemm = host_definition(is_fortran ? "dgemm_" : "cblas_dgemm", caller);
    if (gemm == nullptr && linked != nullptr) return true;  // the host is an archive
    return reads_wide_integers(of_call, os::definition_within(gemm != nullptr ? gemm : caller,
                                                              is_fortran ? "isamax_" : "cblas_isamax"));
}

/// What the slot holds for a page that passes 64-bit integers. It lapses when a library is unloaded, as the
/// next one at that address may have another host.
std::uintptr_t wide_entry(language of_call, std::uintptr_t page) {
    constexpr int page_bits = 44;
    const std::uint64_t era = linked_isamax(of_call) != nullptr ? 0 : os::libraries_unloaded();
    return ~(page ^ (era << page_bits));
}

}  // namespace

void* host_definition(const char* symbol, const void* caller) noexcept {
    void* definition = os::next_definition(symbol);
    if (definition != nullptr) return definition;
    // A plugin's libraries, such as those of a Python module, are visible to that plugin alone.
    definition = os::definition_within(caller, symbol);
    const bool is_pentad =
        definition != nullptr && os::definition_within(definition, "pentad_version") != nullptr;
    return is_pentad ? nullptr : definition;
}

bool passes_wide_integers(language of_call, const void* caller) noexcept {
    caller_slot& slot = slot_of(of_call, caller);
    const std::uintptr_t if_wide = wide_entry(of_call, page_of(caller));
    if (slot.load(std::memory_order_relaxed) == if_wide) return true;
    const bool is_wide = host_is_wide(of_call, caller);
    slot.store(is_wide ? if_wide : page_of(caller), std::memory_order_relaxed);
    return is_wide;
}

}  // namespace pentad::blas
