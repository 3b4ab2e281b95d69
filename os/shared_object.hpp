// Code that is loaded while the program runs. Nothing here unloads it.
#pragma once

namespace pentad::os {

/// Loads `file` with its symbols kept to itself, between forks. Null on failure.
void* open_shared_object(const char* file) noexcept;

/// Why this thread's last open_shared_object failed. Never null, and valid until the next call of either.
const char* open_failure() noexcept;

/// Looks in the object and in those that it depends on. Null if none has the name.
void* find_symbol(void* shared_object, const char* name) noexcept;

/// The static library may be part of a plugin. After this, closing the plugin leaves it in place.
void keep_library_loaded() noexcept;

}  // namespace pentad::os
