// Whole pages, straight from the system, so that giving them back really frees them.
#pragma once

#include <cstddef>

namespace pentad::os {

/// Readable, writable and aligned to at least 4096 bytes. Null if there is no memory. `bytes` is a whole
/// number of pages. A large block starts on a huge page, whose lines fill the sets of L2 evenly.
std::byte* map_pages(std::size_t bytes) noexcept;

void unmap_pages(std::byte* pages, std::size_t bytes) noexcept;

/// Asks for large pages under this memory, which has not been touched yet. Streaming it then misses the TLB
/// less.
void prefer_huge_pages(std::byte* memory, std::size_t bytes) noexcept;

/// Whether the process could grow by this much now.
bool has_room_for(std::size_t bytes) noexcept;

}  // namespace pentad::os
