// Static memory for when there is no other. Threads take turns, and the one whose turn it is may take several
// blocks, since a tile callback may call the library again.
#pragma once

#include <cstddef>

namespace pentad::detail {

/// A block of `workspace::reserve_bytes`, once it is this thread's turn. Null if it holds them all already.
std::byte* take_reserve() noexcept;

/// In the opposite order of taking. False, with nothing done, for any other memory.
bool give_back_reserve(const std::byte* block) noexcept;

/// Such a thread must not wait for others that may need memory.
bool holds_reserve() noexcept;

}  // namespace pentad::detail
