#include "frame/api/site.hpp"

#include <pentad/executor.hpp>

#include "config/once.hpp"
#include "frame/api/call_log.hpp"
#include "frame/providers/directory.hpp"
#include "frame/runtime/placement.hpp"
#include "frame/runtime/settings.hpp"
#include "frame/runtime/thread_count.hpp"

namespace pentad::detail {
namespace {

/// Keeps a thread that has not seen a new provider from setting `plain_default` after it was cleared.
constinit fork_safe_mutex plain_default_mutex;

}  // namespace

constinit std::atomic<const config*> plain_default = nullptr;

site look_up_default_site() noexcept {
    const void* version = directory_version();
    site where = {.tuning = &default_config(), .logs = log_is_on()};
    try {
        if (!where.tuning->portable_bits) where.providers = default_ranking();
    } catch (const std::bad_alloc&) {
        return where;  // the built-in engine needs no memory, and the next call looks again
    }
    if (!where.logs && where.providers.empty()) {
        const std::lock_guard guard(plain_default_mutex);
        if (directory_version() == version) plain_default.store(where.tuning);
    }
    return where;
}

void forget_default_site() noexcept {
    const std::lock_guard guard(plain_default_mutex);
    plain_default.store(nullptr);
}

int threads_at(const site& where) noexcept {
    int threads = where.fixed_threads;
    if (threads <= 0) {
        threads = where.on != nullptr ? std::clamp(where.on->concurrency(), 1, max_thread_count())
                                      : threads_for_this_call();
    }
    return where.max_threads > 0 ? std::min(threads, where.max_threads) : threads;
}

resources threaded_resources(const site& where) noexcept {
    const int threads = threads_at(where);
    return {where.tuning, threads, threads > 1 ? std::min(threads, l3_groups()) : 1, where.forced};
}

}  // namespace pentad::detail
