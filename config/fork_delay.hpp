// Holds back `fork` while this library uses the dynamic linker, which a child would inherit in mid-change.
#pragma once

namespace pentad::detail {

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

/// dlopen, once any fork that is under way has ended, and holding back the next.
void* open_shared_object(const char* file, int flags) noexcept;

/// The static library may be part of a plugin. After this, dlclose leaves that in place.
void keep_library_loaded() noexcept;

}  // namespace pentad::detail
