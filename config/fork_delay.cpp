#include "config/fork_delay.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>

#include "config/once.hpp"

namespace pentad::detail {
namespace {

constinit std::atomic<int> delays{0};
constinit std::atomic<int> forks_under_way{0};

/// Not for ever, since the waiting thread may hold a lock that the others need.
bool wait_for_none(const std::atomic<int>& others) {
    for (int milliseconds = 0; milliseconds < 2000; ++milliseconds) {
        if (others.load() <= 0) return true;
        usleep(1000);
    }
    return false;
}

/// Also at load time, since a fork that is already under way does not see new handlers.
[[gnu::constructor]] void register_handlers() {
    static constinit once_flag registered;
    const auto before = [] {
        forks_under_way.fetch_add(1);
        wait_for_none(delays);
    };
    const auto in_child = [] {
        forks_under_way.store(0);
        delays.store(0);
    };
    registered.call([&] { pthread_atfork(before, [] { forks_under_way.fetch_sub(1); }, in_child); });
}

}  // namespace

fork_delay::fork_delay() noexcept {
    register_handlers();
    delays.fetch_add(1);
    holds_ = forks_under_way.load() == 0;
}

fork_delay::~fork_delay() { delays.fetch_sub(1); }

void* open_shared_object(const char* file, int flags) noexcept {
    for (;;) {
        const bool is_stuck = !wait_for_none(forks_under_way);
        const fork_delay no_fork;
        if (no_fork || is_stuck) return dlopen(file, flags);
    }
}

void keep_library_loaded() noexcept {
    Dl_info self{};
    if (dladdr(&delays, &self) == 0) return;
    if (open_shared_object(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) {
        dlerror();  // the failure is not the program's business
    }
}

}  // namespace pentad::detail
