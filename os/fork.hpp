// What it takes to survive `fork`: a child has only the thread that forked, and whatever state the others
// left half changed.
#pragma once

namespace pentad::os {

/// Never zero. It differs in the child of a fork.
int process_id() noexcept;

/// From now on, the child of each fork calls `handler` first. Does nothing if there is no memory.
void call_in_each_child(void (*handler)()) noexcept;

/// Holds back `fork` while this library uses the dynamic linker, which a child would inherit in mid-change.
class fork_delay {
public:
    fork_delay() noexcept;
    ~fork_delay();
    fork_delay(const fork_delay&) = delete;
    fork_delay& operator=(const fork_delay&) = delete;

    /// False if a fork is under way already. The caller then does without, and tries again another time.
    explicit operator bool() const noexcept { return holds_; }

private:
    bool holds_;
};

/// False if a fork is still under way after two seconds.
bool wait_for_forks() noexcept;

}  // namespace pentad::os
