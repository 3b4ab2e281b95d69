#include "frame/runtime/workspace.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "frame/runtime/placement.hpp"
#include "frame/runtime/reserve.hpp"
#include "frame/runtime/thread_count.hpp"
#include "os/memory.hpp"
#include "os/thread.hpp"

namespace pentad::detail {
namespace {

constexpr std::size_t page = 4096;

// Sizes go up in quarters of a power of two, so that similar problems share a block.
constexpr std::size_t size_step = std::size_t{16} << 10U;
constexpr std::size_t largest_request = std::size_t{1} << 46U;

constexpr std::size_t bytes_of(unsigned size_class) {
    return ((4 + size_class % 4) * size_step) << (size_class / 4);
}

constexpr unsigned size_class_of(std::size_t bytes) {
    if (bytes <= bytes_of(0)) return 0;
    const std::size_t steps = (bytes - 1) / size_step;
    const auto doublings = static_cast<unsigned>(std::bit_width(steps)) - 3;
    return 4 * doublings + static_cast<unsigned>(steps >> doublings) - 3;
}

/// An idle block is its address plus a label, of its node and its size class, which fits below a page. One
/// word needs no lock, so a fork can interrupt anything here.
using slot = std::atomic<std::byte*>;

constexpr unsigned size_classes = 128;
static_assert(size_class_of(largest_request) < size_classes && (most_nodes + 1) * size_classes <= page);

unsigned label_in(const std::byte* idle) {
    return static_cast<unsigned>(std::bit_cast<std::uintptr_t>(idle) % page);
}
std::size_t bytes_in(const std::byte* idle) { return bytes_of(label_in(idle) % size_classes); }

/// That of the node's smallest blocks.
unsigned first_label_of(int node) {
    if (node_count() == 1) return 0;
    return size_classes * (node == workspace::own_node    ? node_of_this_thread()
                           : node == workspace::all_nodes ? most_nodes
                                                          : node);
}

// Each thread has a shelf of one cache line, which it looks at first, and seldom shares.
constexpr std::size_t shelf_slots = 8;
constexpr unsigned shelf_bits = 8;
alignas(64) constinit std::array<slot, (shelf_slots << shelf_bits)> slots{};
constinit std::atomic<std::size_t> total_mapped{0};

// Not by a thread_local, whose first use may allocate, and aborts if it cannot.
std::span<slot> own_shelf() {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const std::uint64_t shelf =
        (static_cast<std::uintptr_t>(os::this_thread()) / page * golden_ratio) >> (64 - shelf_bits);
    return std::span(slots).subspan(shelf * shelf_slots, shelf_slots);
}

/// Takes the block with the least label from `least` to `most`.
std::byte* take(std::span<slot> among, unsigned least, unsigned most = page) {
    for (;;) {
        slot* best = nullptr;
        std::byte* block = nullptr;
        for (slot& each : among) {
            std::byte* idle = each.load(std::memory_order_relaxed);
            if (idle == nullptr || label_in(idle) < least || label_in(idle) > most) continue;
            if (best != nullptr && label_in(idle) >= label_in(block)) continue;
            best = &each;
            block = idle;
        }
        if (best == nullptr || best->compare_exchange_strong(block, nullptr, std::memory_order_acquire))
            return block;
    }
}

bool put(std::span<slot> among, std::byte* idle) {
    for (slot& each : among) {
        std::byte* empty = nullptr;
        if (each.load(std::memory_order_relaxed) == empty && each.compare_exchange_strong(empty, idle))
            return true;
    }
    return false;
}

bool unmap(std::byte* idle) {
    if (idle == nullptr) return false;
    os::unmap_pages(idle - label_in(idle), bytes_in(idle));
    total_mapped.fetch_sub(bytes_in(idle), std::memory_order_relaxed);
    return true;
}

/// For when every idle block is too small.
std::byte* map(unsigned label) {
    const std::size_t bytes = bytes_of(label % size_classes);
    // The new block can do the job of one that this thread has outgrown.
    unmap(take(own_shelf(), label - label % size_classes, label));
    while (workspace::mapped_bytes() + bytes > workspace::cap_bytes()) {
        if (!unmap(take(slots, 0))) break;
    }
    for (;;) {
        if (std::byte* block = os::map_pages(bytes)) {
            total_mapped.fetch_add(bytes, std::memory_order_relaxed);
            return block + label;
        }
        if (!unmap(take(slots, 0))) return nullptr;
    }
}

}  // namespace

workspace::workspace(std::size_t bytes, int node) noexcept {
    if (bytes > largest_request) return;
    const unsigned first = first_label_of(node);
    const unsigned wanted = first + size_class_of(bytes);
    std::byte* block = take(own_shelf(), wanted, first + size_classes - 1);
    if (block == nullptr) block = take(slots, wanted, first + size_classes - 1);
    if (block == nullptr) block = map(wanted);
    if (block == nullptr) return;
    label_ = label_in(block);
    data_ = block - label_;
}

workspace workspace::reserve() noexcept {
    workspace held;
    held.data_ = take_reserve();
    while (held.data_ == nullptr) {
        os::sleep_for_microseconds(1000);
        held = workspace(reserve_bytes);
    }
    return held;
}

workspace::workspace(workspace&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)), label_(other.label_) {}

workspace& workspace::operator=(workspace&& other) noexcept {
    workspace taken(std::move(other));
    std::swap(data_, taken.data_);
    std::swap(label_, taken.label_);
    return *this;
}

workspace::~workspace() {
    if (data_ != nullptr && !give_back_reserve(data_)) {
        std::byte* idle = data_ + label_;
        if (mapped_bytes() > cap_bytes() || !(put(own_shelf(), idle) || put(slots, idle))) unmap(idle);
    }
}

std::size_t workspace::mapped_bytes() noexcept { return total_mapped.load(std::memory_order_relaxed); }

std::size_t workspace::cap_bytes() noexcept {
    constexpr std::size_t for_shared_panels = std::size_t{64} << 20U;
    constexpr std::size_t for_each_cpu = std::size_t{16} << 20U;
    return for_shared_panels + for_each_cpu * static_cast<std::size_t>(usable_cpu_count());
}

}  // namespace pentad::detail
