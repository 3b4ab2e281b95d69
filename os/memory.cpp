#include "os/memory.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstdint>
#include <memory>

namespace pentad::os {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

std::byte* map_with(int flags, std::size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return pages != MAP_FAILED ? static_cast<std::byte*>(pages) : nullptr;
}

}  // namespace

std::byte* map_pages(std::size_t bytes) noexcept {
    if (bytes < huge_page) return map_with(0, bytes);
    std::byte* const padded = map_with(0, bytes + huge_page);
    if (padded == nullptr) return nullptr;
    const std::size_t before = -std::bit_cast<std::uintptr_t>(padded) % huge_page;
    if (before > 0) munmap(padded, before);
    munmap(padded + before + bytes, huge_page - before);
    prefer_huge_pages(padded + before, bytes);
    return padded + before;
}

void unmap_pages(std::byte* pages, std::size_t bytes) noexcept { munmap(pages, bytes); }

void prefer_huge_pages(std::byte* memory, std::size_t bytes) noexcept {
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
