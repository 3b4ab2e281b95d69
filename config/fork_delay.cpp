#include "config/fork_delay.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>

#include "config/once.hpp"

namespace pentad::detail {
namespace {

constinit std::atomic<int> delays{0};
constinit std::atomic<int> forks_under_way{0};

/// Also at load time, since a fork that is already under way does not see new handlers.
[[gnu::constructor]] void register_handlers() {
    static constinit once_flag registered;
    const auto before = [] {
        forks_under_way.fetch_add(1);
        // Not for ever, since the forking thread may hold a lock that the other needs.
        for (int milliseconds = 0; milliseconds < 2000 && delays.load() > 0; ++milliseconds) usleep(1000);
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

}  // namespace pentad::detail
