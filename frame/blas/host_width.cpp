// Learns the width of a host's integers, by passing a length that is small to a library that reads half of
// it, and negative to one that reads it all.
//
// Any doubt gives 32 bits: half of a 64-bit integer is nearly always its value, but the bytes beside a 32-bit
// one may be anything.
#include <pentad/pentad.h>

#include <bit>

#include "frame/blas/host.hpp"
#include "frame/blas/host_symbols.hpp"
#include "os/symbol_scope.hpp"
#include "os/thread_flag.hpp"

// The overlay's own, unless the program has them.
extern "C" {
[[gnu::weak]] PENTAD_API std::int32_t isamax_(const std::int64_t* n, const float* x,
                                              const std::int64_t* step);
[[gnu::weak]] PENTAD_API std::int32_t cblas_isamax(std::int64_t n, const float* x, std::int64_t step);
}

namespace pentad::blas {

constinit decltype(known_callers) known_callers = {};

namespace {

bool isamax_is_wide(language of_call, void* isamax) {
    const auto finds_the_second = [&](std::int64_t n) {
        constexpr std::array<float, 2> x = {1, 2};
        constexpr std::int64_t step = 1;
        return of_call == language::fortran
                   ? reinterpret_cast<decltype(&isamax_)>(isamax)(&n, x.data(), &step) == 2
                   : reinterpret_cast<decltype(&cblas_isamax)>(isamax)(n, x.data(), step) == 1;
    };
    return isamax != nullptr && !finds_the_second(2 - (std::int64_t{1} << 32)) && finds_the_second(2);
}

/// zdotu_(n, x, incx, y, incy) returns its value either in registers or through a hidden first argument. So
/// each of six arguments makes sense in both places, and no product is rounded, which would raise a flag.
bool zdotu_is_wide(void* zdotu) {
    struct alignas(16) cell {
        double real, imaginary = 0;
    };
    const auto call = reinterpret_cast<cell (*)(void*, void*, void*, void*, void*, void*)>(zdotu);
    // As integers, the first is 1 or negative, and the low half of the second is 0.
    constexpr double small = std::bit_cast<double>(0xBFF0'0000'0000'0001);
    cell first = {small}, x = {small}, y = {2};
    const cell returned = call(&first, &x, &x, &y, &y, &y);
    const bool has_hidden_argument = first.real != small;
    if ((has_hidden_argument ? first : returned).real != 0) return false;

    std::int64_t one = 1;
    if (!has_hidden_argument) return call(&one, &y, &one, &y, &one, nullptr).real == 4;
    call(&first, &one, &y, &one, &y, &one);
    return first.real == 4;
}

/// Pentad's own libblas.so.3 says so without a call, which would appear in the log.
const int* stated_bits(const void* library) {
    return static_cast<const int*>(os::definition_within(library, "pentad_blas_integer_bits"));
}

bool library_is_wide(const void* library) {
    if (const int* bits = stated_bits(library)) return *bits == 64;
    // Fortran's first: a cblas_isamax that is built on it would reach the overlay's.
    for (const language each : {language::fortran, language::cblas}) {
        void* isamax = os::definition_within(library, each == language::fortran ? "isamax_" : "cblas_isamax");
        if (isamax != nullptr && !is_in_overlay(isamax)) return isamax_is_wide(each, isamax);
    }
    return false;
}

/// That of the program or of its archives, as the recipes of release 1.0 linked it. Or null.
void* linked_isamax(language of_call) {
    void* isamax = of_call == language::fortran ? reinterpret_cast<void*>(isamax_)
                                                : reinterpret_cast<void*>(cblas_isamax);
    return isamax == nullptr || is_in_overlay(isamax) ? nullptr : isamax;
}

/// For a BLAS that was there when the overlay was loaded, which is then the host of every caller.
bool linked_host_is_wide(language of_call) {
    if (void* isamax = linked_isamax(of_call)) return isamax_is_wide(of_call, isamax);
    if (const int* bits = stated_bits(linked_zdotu())) return *bits == 64;
    return zdotu_is_wide(linked_zdotu());
}

bool has_linked_host(language of_call) {
    return linked_zdotu() != nullptr || linked_isamax(of_call) != nullptr;
}

bool host_is_wide(language of_call, const void* caller) {
    // A program may carry level 1 routines of its own, so ask the library that would have done the
    // multiplying.
    if (const void* gemm = host_definition(of_call == language::fortran ? "dgemm_" : "cblas_dgemm", caller))
        return library_is_wide(gemm) && (!has_linked_host(of_call) || linked_host_is_wide(of_call));
    // A shared library without CBLAS says nothing of those who call it.
    if (of_call == language::cblas && host_definition("dgemm_", caller) != nullptr) return false;
    // What is left is an archive, in the program or in a plugin.
    if (has_linked_host(of_call)) return linked_host_is_wide(of_call);
    void* zdotu = os::definition_within(caller, "zdotu_");
    return zdotu != nullptr ? zdotu_is_wide(zdotu) : library_is_wide(caller);
}

/// What the slot holds for a page that passes 64-bit integers.
std::uintptr_t wide_entry(std::uintptr_t page, std::uint64_t era) {
    constexpr int page_bits = 44;
    return ~(page ^ (era << page_bits));
}

}  // namespace

bool passes_wide_integers(language of_call, const void* caller) noexcept {
    caller_slot& slot = slot_of(of_call, caller);
    const std::uintptr_t page = page_of(caller);
    const std::uintptr_t known = slot.load(std::memory_order_relaxed);
    if (known == wide_entry(page, every_era)) return true;
    const std::uint64_t era = present_era();
    if (known == wide_entry(page, era)) return true;

    // The routine that is asked may be a wrapper, which calls the overlay.
    static constinit os::thread_flag is_asking;
    if (is_asking.get()) return false;
    is_asking.set(true);
    const bool is_wide = host_is_wide(of_call, caller);
    is_asking.set(false);
    slot.store(is_wide ? wide_entry(page, has_linked_host(of_call) ? every_era : era) : page,
               std::memory_order_relaxed);
    return is_wide;
}

}  // namespace pentad::blas
