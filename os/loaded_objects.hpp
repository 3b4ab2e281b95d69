// Finds a function in whichever shared object has it. A Python wheel brings its libraries under names of its
// own and outside the global scope, so neither a file name nor the dynamic linker's usual search finds them.
// This reads each object's own table of symbols instead. Nothing here allocates or opens anything.
//
// Hold a fork_delay around these calls: they take a lock of the dynamic linker that a child would inherit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace pentad::os {

/// It grows with each object that is loaded.
std::uint64_t objects_loaded_so_far() noexcept;

/// Another thread may still be loading the object, or may unload it, so open it before calling anything.
struct definition {
    std::size_t objects_passed = 0;
    std::size_t which_name = 0;
    const void* address = nullptr;
    std::array<char, 4096> file = {};  // empty for the program itself
};

/// Moves `found` on to the next object that defines one of `names`. False if there is none.
bool find_next_definition(std::span<const char* const> names, definition& found) noexcept;

}  // namespace pentad::os
