#include "frame/runtime/reserve.hpp"

#include <algorithm>
#include <array>

#include "config/once.hpp"
#include "frame/runtime/workspace.hpp"
#include "os/thread.hpp"

namespace pentad::detail {
namespace {

// Only address space, until they are used.
alignas(4096) constinit std::array<std::array<std::byte, workspace::reserve_bytes>, 4> blocks{};

constinit fork_safe_mutex turn;
// The system-wide id, since a new thread in the child of a fork may get the thread_id of one in the parent.
constinit std::atomic<int> holder{0};
constinit std::size_t taken = 0;

}  // namespace

std::byte* take_reserve() noexcept {
    if (!holds_reserve()) {
        turn.lock();
        holder.store(os::system_wide_thread_id());
        taken = 0;
    }
    return taken < blocks.size() ? blocks[taken++].data() : nullptr;
}

bool give_back_reserve(const std::byte* block) noexcept {
    if (std::ranges::none_of(blocks, [&](const auto& each) { return each.data() == block; })) return false;
    if (--taken == 0) {
        holder.store(0);
        turn.unlock();
    }
    return true;
}

bool holds_reserve() noexcept {
    const int thread = holder.load(std::memory_order_relaxed);
    return thread != 0 && thread == os::system_wide_thread_id();
}

}  // namespace pentad::detail
