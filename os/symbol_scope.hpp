// Which definition of a symbol a piece of code would get from the dynamic linker. A library is named by any
// address within it, as its users have a function's address or a return address, and never a handle.
#pragma once

#include <cstdint>

namespace pentad::os {

/// The definition that the library which holds this code hides by coming first, or null.
void* next_definition(const char* name) noexcept;

/// The definition in `library` or in those that it needs. Null if there is none, or if the address is in the
/// main program or in no library.
void* definition_within(const void* library, const char* name) noexcept;

/// Whether `library` itself defines `name`. False for the main program.
bool library_defines(const void* library, const char* name) noexcept;

/// Whether two addresses are in one library, or both in the main program.
bool in_same_file(const void* one, const void* other) noexcept;

/// Changes whenever a library is unloaded, after which another may have its addresses.
std::uint64_t libraries_unloaded() noexcept;

}  // namespace pentad::os
