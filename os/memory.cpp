#include "os/memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace pentad::os {
namespace {

std::byte* map_with(int flags, std::size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return pages != MAP_FAILED ? static_cast<std::byte*>(pages) : nullptr;
}

}  // namespace

std::byte* map_pages(std::size_t bytes) noexcept { return map_with(0, bytes); }

void unmap_pages(std::byte* pages, std::size_t bytes) noexcept { munmap(pages, bytes); }

void prefer_huge_pages(std::byte* memory, std::size_t bytes) noexcept {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    void* start = memory;
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

bool has_room_for(std::size_t bytes) noexcept {
    std::byte* probe = map_with(MAP_NORESERVE, bytes);
    if (probe != nullptr) unmap_pages(probe, bytes);
    return probe != nullptr;
}

}  // namespace pentad::os
