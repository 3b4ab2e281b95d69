// Memory straight from the operating system.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <new>

namespace pentad::bench {

inline std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

constexpr std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

/// Zeroed pages that cost nothing until they are touched. With MAP_SHARED, a forked child writes to the same.
class pages {
public:
    explicit pages(std::size_t bytes, int sharing = MAP_PRIVATE, int access = PROT_READ | PROT_WRITE)
        : start_(nullptr, unmap{bytes}) {
        // NOLINTNEXTLINE(hicpp-signed-bitwise)
        void* start = mmap(nullptr, bytes, access, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) throw std::bad_alloc();
        start_.reset(static_cast<std::byte*>(start));
    }

    std::byte* data() const { return start_.get(); }
    bool contains(const void* address) const {
        const std::less<const void*> before;
        return !before(address, data()) && before(address, data() + start_.get_deleter().bytes);
    }

private:
    struct unmap {
        std::size_t bytes;
        void operator()(std::byte* start) const { munmap(start, bytes); }
    };
    std::unique_ptr<std::byte, unmap> start_;
};

}  // namespace pentad::bench
