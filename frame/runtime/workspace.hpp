// Scratch memory, borrowed from a capped process-wide pool.
//
// Fresh memory costs a page fault for every page, and memory that a thread keeps is lost on threads that come
// and go. So a call borrows blocks and gives them back. The price is idle memory, up to the cap.
#pragma once

#include <cstddef>

namespace pentad::detail {

/// Holds page-aligned, uninitialised memory until it is destroyed.
class workspace {
public:
    static constexpr std::size_t reserve_bytes = std::size_t{1} << 20U;

    static constexpr int own_node = -1, all_nodes = -2;

    workspace() = default;
    /// Reuses an idle block of that NUMA node, if one is large enough. `data()` is null if there is no memory
    /// to be had. A page lies where it is first written, so threads of that node should be the ones to write
    /// it.
    explicit workspace(std::size_t bytes, int node = own_node) noexcept;
    /// `reserve_bytes` from the static reserve. Waits while another thread holds that, and for memory if this
    /// thread has used it up.
    static workspace reserve() noexcept;

    workspace(workspace&& other) noexcept;
    workspace& operator=(workspace&& other) noexcept;
    workspace(const workspace&) = delete;
    workspace& operator=(const workspace&) = delete;
    ~workspace();

    std::byte* data() const noexcept { return data_; }

    /// The bytes of all blocks, idle or in use, without the reserve.
    static std::size_t mapped_bytes() noexcept;
    /// Blocks are kept for reuse while `mapped_bytes` is within this.
    static std::size_t cap_bytes() noexcept;

private:
    std::byte* data_ = nullptr;
    unsigned label_ = 0;
};

}  // namespace pentad::detail
