// One thread's hold on the unit that a method must set up, if it has one.
#pragma once

#include "kernels/method.hpp"

namespace pentad::detail {

class unit_hold {
public:
    explicit unit_hold(const method& by) : by_(by) {}
    unit_hold(const unit_hold&) = delete;
    unit_hold& operator=(const unit_hold&) = delete;
    ~unit_hold() { leave(); }

    void enter() {
        if (by_.enter == nullptr || is_held_) return;
        by_.enter(found_);
        is_held_ = true;
    }
    void leave() {
        if (is_held_) by_.leave(found_);
        is_held_ = false;
    }

private:
    const method& by_;
    bool is_held_ = false;
    unit_state found_ = {};
};

}  // namespace pentad::detail
