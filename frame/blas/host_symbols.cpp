#include "frame/blas/host_symbols.hpp"

#include <pentad/pentad.h>

#include "os/symbol_scope.hpp"

// Only its address is wanted: the parameters depend on the host.
extern "C" [[gnu::weak]] PENTAD_API void zdotu_();

namespace pentad::blas {

void* host_definition(const char* symbol, const void* caller) noexcept {
    void* definition = os::next_definition(symbol);
    if (definition != nullptr) return definition;
    // A plugin's libraries, such as those of a Python module, are visible to that plugin alone.
    definition = os::definition_within(caller, symbol);
    if (definition == nullptr || !is_in_overlay(definition)) return definition;
    // The plugin names the overlay ahead of its host.
    definition = os::definition_within(os::definition_within(caller, "zdotu_"), symbol);
    return definition == nullptr || is_in_overlay(definition) ? nullptr : definition;
}

bool is_in_overlay(const void* address) noexcept {
    // Pentad's libblas.so.3 has no such name, and is a host like any other.
    return os::in_same_file(address, reinterpret_cast<const void*>(linked_zdotu)) ||
           (os::library_defines(address, "scipy_dgemm_") &&
            os::definition_within(address, "pentad_version") != nullptr);
}

void* linked_zdotu() noexcept { return reinterpret_cast<void*>(zdotu_); }

bool is_in_linked_host(const void* address) noexcept {
    return address != nullptr && linked_zdotu() != nullptr && os::in_same_file(address, linked_zdotu());
}

std::uint64_t present_era() noexcept { return every_era + 1 + os::libraries_unloaded(); }

}  // namespace pentad::blas
