#include "frame/api/call_settings.hpp"

#include <pentad/executor.hpp>

#include "config/once.hpp"
#include "frame/api/call_log.hpp"
#include "frame/providers/directory.hpp"
#include "frame/runtime/handoff.hpp"
#include "frame/runtime/placement.hpp"
#include "frame/runtime/settings.hpp"
#include "frame/runtime/thread_count.hpp"

namespace pentad::detail {
namespace {

/// Keeps a thread that has not seen a new provider from setting `plain_default` after it was cleared.
constinit fork_safe_mutex plain_default_mutex;

}  // namespace

constinit std::atomic<const config*> plain_default = nullptr;

call_settings look_up_default_settings() noexcept {
    const void* version = directory_version();
    call_settings settings = {.tuning = &default_config(), .logs = log_is_on()};
    try {
        if (!settings.tuning->portable_bits) settings.providers = default_ranking();
    } catch (const std::bad_alloc&) {
        return settings;  // the built-in engine needs no memory, and the next call looks again
    }
    if (!settings.logs && settings.providers.empty()) {
        const std::lock_guard guard(plain_default_mutex);
        if (directory_version() == version) plain_default.store(settings.tuning);
    }
    return settings;
}

void forget_default_settings() noexcept {
    const std::lock_guard guard(plain_default_mutex);
    plain_default.store(nullptr);
}

int threads_at(const call_settings& settings) noexcept {
    int threads = settings.fixed_threads;
    if (threads <= 0) {
        threads = settings.on != nullptr ? std::clamp(settings.on->concurrency(), 1, max_thread_count())
                                         : threads_for_this_call();
    }
    return settings.max_threads > 0 ? std::min(threads, settings.max_threads) : threads;
}

resources threaded_resources(const call_settings& settings) noexcept {
    const int threads = threads_at(settings);
    return {
        settings.tuning, threads,         threads > 1 ? std::min(threads, l3_groups()) : 1,
        settings.forced, settings.wanted, threads > 1 && settings.on == nullptr ? pool_handoffs.delay() : 0};
}

}  // namespace pentad::detail
