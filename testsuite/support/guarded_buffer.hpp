// Memory between pages that fault when they are touched.
#pragma once

#include <cstddef>

namespace pentad::test {

/// `runs` stretches of whole pages, each of at least `bytes`, with a guard page before and after each one.
class guarded_buffer {
public:
    explicit guarded_buffer(std::size_t bytes, std::size_t runs = 1);
    guarded_buffer(guarded_buffer&& other) noexcept;
    guarded_buffer& operator=(guarded_buffer&& other) noexcept;
    guarded_buffer(const guarded_buffer&) = delete;
    guarded_buffer& operator=(const guarded_buffer&) = delete;
    ~guarded_buffer();

    /// The first run. Its contents start out arbitrary.
    std::byte* begin() const;
    std::byte* end() const;
    /// From the start of one run to the start of the next.
    std::size_t run_stride() const;

    /// Makes the first run read-only, or writable again.
    void set_read_only(bool read_only);

    struct mapping {
        std::byte* start = nullptr;
        std::size_t run_bytes = 0, runs = 0;
    };

private:
    mapping pages_;
    bool read_only_ = false;
};

}  // namespace pentad::test
