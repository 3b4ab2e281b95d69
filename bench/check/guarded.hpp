// Memory that is fenced in by unreadable pages.
#pragma once

#include "bench/pages.hpp"

namespace pentad::bench {

/// `count` usable runs of at least `bytes` each. Their starts are `stride()` apart, and all else faults.
class guarded {
public:
    explicit guarded(std::size_t bytes, std::size_t count = 1, std::size_t least_stride = 0)
        : bytes_(round_up(bytes, page_bytes())),
          stride_(round_up(least_stride, page_bytes()) + bytes_ + margin),
          pages_(margin + count * stride_, MAP_PRIVATE, PROT_NONE) {
        for (std::size_t i = 0; i < count; ++i)
            if (mprotect(begin() + i * stride_, bytes_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    }

    /// The bounds of the first run.
    std::byte* begin() const { return pages_.data() + margin; }
    std::byte* end() const { return begin() + bytes_; }
    std::size_t stride() const { return stride_; }
    bool surrounds(const void* address) const { return pages_.contains(address); }

private:
    static constexpr std::size_t margin = std::size_t{64} * 1024;  // whole pages on any system
    std::size_t bytes_, stride_;
    pages pages_;
};

}  // namespace pentad::bench
