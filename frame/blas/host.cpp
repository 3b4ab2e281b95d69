// Finds the host's function for a call that the overlay does not keep.
#include "frame/blas/host.hpp"

#include <cstdio>

#include "frame/api/standing_aside.hpp"
#include "frame/blas/host_symbols.hpp"
#include "os/symbol_scope.hpp"

namespace pentad::blas {
namespace {

struct spelling {
    language spoken;
    naming named;
    const char* prefix;
    const char* suffix;
};

constexpr std::array<spelling, 10> spellings = {{
    {language::fortran, naming::plain, "", "_"},
    {language::fortran, naming::scipy, "scipy_", "_"},
    {language::fortran, naming::wide, "", "_64_"},
    {language::fortran, naming::wide, "scipy_", "_64_"},
    {language::fortran, naming::wide, "", "_64"},
    {language::cblas, naming::plain, "cblas_", ""},
    {language::cblas, naming::scipy, "scipy_cblas_", ""},
    {language::cblas, naming::wide, "cblas_", "64_"},
    {language::cblas, naming::wide, "scipy_cblas_", "64_"},
    {language::cblas, naming::wide, "cblas_", "_64"},
}};

using symbol_text = std::array<char, 48>;

symbol_text spell(const char* prefix, const char* name, const char* suffix) {
    symbol_text text = {};
    std::snprintf(text.data(), text.size(), "%s%s%s", prefix, name, suffix);
    return text;
}

struct host_function {
    void* address = nullptr;
    symbol_text symbol = {};
};

host_function find_in_host(routine self, const void* caller) {
    for (const spelling& each : spellings) {
        if (each.spoken != self.spoken || each.named != self.named) continue;
        const symbol_text symbol = spell(each.prefix, self.name, each.suffix);
        if (void* address = host_definition(symbol.data(), caller)) return {address, symbol};
    }
    return {};
}

/// What find_in_host gave for one routine and one page of callers. Readers never write, and nobody waits.
class known_function {
public:
    struct facts {
        std::uintptr_t routine_key, page;
        std::uint64_t era;
        void* address;
    };

    /// All zero if a writer is at work.
    facts load() const {
        const std::uint64_t before = version_;
        const facts seen = {routine_key_, page_, era_, address_};
        return before % 2 == 0 && version_ == before ? seen : facts{};
    }

    void store_unless_busy(const facts& learnt) {
        std::uint64_t before = version_;
        if (before % 2 != 0 || !version_.compare_exchange_strong(before, before + 1)) return;
        routine_key_ = learnt.routine_key;
        page_ = learnt.page;
        era_ = learnt.era;
        address_ = learnt.address;
        version_ = before + 2;
    }

private:
    std::atomic<std::uint64_t> version_, era_;
    std::atomic<std::uintptr_t> routine_key_, page_;
    std::atomic<void*> address_;
};

constexpr int known_function_bits = 12;
constinit std::array<known_function, 1 << known_function_bits> known_functions = {};

[[gnu::noinline]] void* remembered_function(routine self, const void* caller) {
    const std::uintptr_t key = reinterpret_cast<std::uintptr_t>(self.name) * 8 +
                               static_cast<std::uintptr_t>(self.named) * 2 +
                               static_cast<std::uintptr_t>(self.spoken);
    const std::uintptr_t page = page_of(caller);
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    known_function& slot = known_functions[(key + (page << 20)) * golden_ratio >> (64 - known_function_bits)];
    const known_function::facts known = slot.load();
    if (known.routine_key == key && known.page == page &&
        (known.era == every_era || known.era == present_era()))
        return known.address;

    const std::uint64_t era = present_era();
    void* address = find_in_host(self, caller).address;
    slot.store_unless_busy({key, page, is_in_linked_host(address) ? every_era : era, address});
    return address;
}

}  // namespace

void* host_of_invalid_call(routine self, const void* caller, int position) noexcept {
    const host_function found = find_in_host(self, caller);
    if (found.address != nullptr) detail::unchecked::log_standing_aside(found.symbol.data(), position);
    return found.address;
}

void* host_of_vector_routine(routine self, const void* caller) noexcept {
    return detail::unchecked::overlay_is_level3_only() ? remembered_function(self, caller) : nullptr;
}

void* host_of_lapack_routine(routine self, const void* caller) noexcept {
    return detail::unchecked::overlay_takes_lapack() ? nullptr : remembered_function(self, caller);
}

bool is_the_hosts_handler(const void* handler) noexcept {
    const auto comes_with = [&](const char* name) { return os::library_defines(handler, name); };
    // A plugin with Pentad's archives inside defines these names too.
    return !comes_with("pentad_version") &&
           (comes_with("dgemm_") || comes_with("cblas_dgemm") || comes_with("dgetrf_"));
}

}  // namespace pentad::blas
