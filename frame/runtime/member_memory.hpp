// A private buffer for each member of a team.
#pragma once

#include "frame/runtime/placement.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {

/// On one NUMA node the caller borrows them all at once. On several it cannot know where a member will run,
/// so each borrows its own, and one that finds no memory stays away.
class member_memory {
public:
    member_memory(std::size_t bytes, int members) noexcept
        : bytes_(bytes), is_one_block_(members == 1 || node_count() == 1) {
        if (bytes > 0) callers_ = workspace(is_one_block_ ? bytes * members : bytes);
    }

    /// For a caller that works alone.
    static member_memory from_reserve(std::size_t bytes) noexcept {
        member_memory reserved(0, 1);
        if (bytes > 0) reserved.callers_ = workspace::reserve();
        return reserved;
    }

    bool is_missing() const noexcept { return bytes_ > 0 && callers_.data() == nullptr; }

    /// Calls work(buffer), unless there is none.
    template <class Work>
    void lend_to(int member, const Work& work) const {
        const bool borrows = !is_one_block_ && member > 0 && bytes_ > 0;
        const workspace own = borrows ? workspace(bytes_) : workspace();
        if (!borrows || own.data() != nullptr) work(borrows ? own.data() : callers_.data() + member * bytes_);
    }

private:
    std::size_t bytes_;
    bool is_one_block_;
    workspace callers_;
};

}  // namespace pentad::detail
