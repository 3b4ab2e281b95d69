// The host's symbols, as the dynamic linker shows them. Most have namesakes in the overlay, which come first.
#pragma once

#include <cstdint>

namespace pentad::blas {

/// The definition that `caller` would have reached without the overlay, or null.
void* host_definition(const char* symbol, const void* caller) noexcept;

/// Whether an address is in this overlay, or in another copy of it.
bool is_in_overlay(const void* address) noexcept;

/// Every BLAS has `zdotu_` and the overlay never does, so it shows where a host is. This is null unless a
/// BLAS was there when the overlay was loaded.
void* linked_zdotu() noexcept;

/// Whether an address is in that BLAS, which is never unloaded.
bool is_in_linked_host(const void* address) noexcept;

/// What is learnt of any other host lapses when a library is unloaded, as the next caller at the same address
/// may have another. That begins a new era.
std::uint64_t present_era() noexcept;
constexpr std::uint64_t every_era = 0;

}  // namespace pentad::blas
