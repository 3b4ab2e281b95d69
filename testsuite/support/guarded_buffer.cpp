#include "testsuite/support/guarded_buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <new>
#include <utility>

namespace pentad::test {
namespace {

using mapping = guarded_buffer::mapping;

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

/// QEMU 7.2 reads 16 bytes for the operand of a scalar FMA, so it needs a gap before the guard page.
std::size_t gap_bytes() {
    static const std::size_t gap = std::getenv("PENTAD_TEST_GUARD_GAP") != nullptr ? 64 : 0;
    return gap;
}

std::size_t mapped_bytes(const mapping& pages) {
    return pages.runs * (pages.run_bytes + page_bytes()) + page_bytes();
}

void protect(std::byte* start, std::size_t bytes, int access) {
    if (mprotect(start, bytes, access) != 0) throw std::bad_alloc();
}

mapping map_pages(mapping pages) {
    void* start = mmap(nullptr, mapped_bytes(pages), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    pages.start = static_cast<std::byte*>(start);
    for (std::size_t run = 0; run < pages.runs; ++run)
        protect(pages.start + page_bytes() + run * (pages.run_bytes + page_bytes()), pages.run_bytes,
                PROT_READ | PROT_WRITE);
    return pages;
}

/// Mapping costs more than a small product does, so small mappings are used again. Nobody ever waits for the
/// shelf, which keeps it safe after a fork.
class shelf {
public:
    /// Fills in the start of a mapping of the wanted size, if there is one.
    mapping take(mapping wanted) {
        if (busy_.test_and_set()) return wanted;
        for (mapping& idle : idle_)
            if (idle.run_bytes == wanted.run_bytes && idle.runs == wanted.runs) {
                wanted = std::exchange(idle, {});
                break;
            }
        busy_.clear();
        return wanted;
    }

    /// Returns whichever mapping there is no room for.
    mapping put(mapping pages) {
        constexpr std::size_t largest_kept = std::size_t{4} << 20U;
        if (mapped_bytes(pages) > largest_kept || busy_.test_and_set()) return pages;
        for (mapping& idle : idle_)
            if (idle.start == nullptr) std::swap(idle, pages);
        if (pages.start != nullptr) std::swap(idle_[evictions_++ % idle_.size()], pages);
        busy_.clear();
        return pages;
    }

private:
    std::atomic_flag busy_;
    std::array<mapping, 48> idle_ = {};
    std::size_t evictions_ = 0;
};

constinit shelf spare;

}  // namespace

guarded_buffer::guarded_buffer(std::size_t bytes, std::size_t runs) {
    const std::size_t run_bytes =
        std::bit_ceil((bytes + gap_bytes() + page_bytes() - 1) / page_bytes()) * page_bytes();
    pages_ = spare.take({nullptr, run_bytes, std::bit_ceil(runs)});
    if (pages_.start == nullptr) pages_ = map_pages(pages_);
}

guarded_buffer::guarded_buffer(guarded_buffer&& other) noexcept
    : pages_(std::exchange(other.pages_, {})), read_only_(other.read_only_) {}

guarded_buffer& guarded_buffer::operator=(guarded_buffer&& other) noexcept {
    std::swap(pages_, other.pages_);
    std::swap(read_only_, other.read_only_);
    return *this;
}

guarded_buffer::~guarded_buffer() {
    if (pages_.start == nullptr) return;
    const bool writable = !read_only_ || mprotect(begin(), pages_.run_bytes, PROT_READ | PROT_WRITE) == 0;
    const mapping surplus = writable ? spare.put(pages_) : pages_;
    if (surplus.start != nullptr) munmap(surplus.start, mapped_bytes(surplus));
}

std::byte* guarded_buffer::begin() const { return pages_.start + page_bytes(); }

std::byte* guarded_buffer::end() const { return begin() + pages_.run_bytes - gap_bytes(); }

std::size_t guarded_buffer::run_stride() const { return pages_.run_bytes + page_bytes(); }

void guarded_buffer::set_read_only(bool read_only) {
    protect(begin(), pages_.run_bytes, read_only ? PROT_READ : PROT_READ | PROT_WRITE);
    read_only_ = read_only;
}

}  // namespace pentad::test
