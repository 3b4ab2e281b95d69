// What a context and a call's options come to.
#pragma once

#include <atomic>

#include <pentad/context.hpp>

#include "frame/api/checks.hpp"
#include "frame/loops/engine.hpp"
#include "frame/providers/choice.hpp"

namespace pentad::detail {

/// Everything about a call that is not the problem. It owns nothing.
struct site {
    const config* tuning = nullptr;
    bool logs = false;
    forcing forced = {};
    ranking providers = {};
    executor* on = nullptr;
    int fixed_threads = 0;  // in place of what the executor or the machine has
    int max_threads = 0;
};

struct context_state {
    config tuning;
    std::vector<const provider*> providers;
    site where;             // points to the two above
    bool is_plain = false;  // there is no provider, log or override, so a tiny product needs no plan
};

struct access {
    static const context_state* state_of(const context* c) noexcept {
        return c != nullptr ? c->state_.get() : nullptr;
    }
    static context context_with(std::shared_ptr<const context_state> state) noexcept {
        context made;
        made.state_ = std::move(state);
        return made;
    }
};

/// The default context's config while that context is plain. Null before the first call.
[[gnu::visibility("hidden")]] extern constinit std::atomic<const config*> plain_default;

site look_up_default_site() noexcept;

/// For when a provider has been added.
void forget_default_site() noexcept;

inline site default_site() noexcept {
    const config* plain = plain_default.load(std::memory_order_acquire);
    return plain != nullptr ? site{.tuning = plain} : look_up_default_site();
}

inline site site_of(const options& how) {
    check_not_negative("max_threads", how.max_threads);
    const context_state* state = access::state_of(how.context);
    site where = state != nullptr ? state->where : default_site();
    where.max_threads = how.max_threads;
    return where;
}

/// The config of a plain context, or else null.
inline const config* plain_config_of(const context* chosen) noexcept {
    const context_state* state = access::state_of(chosen);
    if (state == nullptr) return plain_default.load(std::memory_order_acquire);
    return state->is_plain ? &state->tuning : nullptr;
}

int threads_at(const site& where) noexcept;
resources threaded_resources(const site& where) noexcept;

/// For `count` problems of m x n x k. Small ones never ask for the thread count, which loads the topology.
inline resources resources_for(const site& where, index_t m, index_t n, index_t k,
                               index_t count = 1) noexcept {
    constexpr index_t too_small_to_share = index_t{1} << 15U;
    const auto capped = [](index_t size) { return std::clamp<index_t>(size, 1, too_small_to_share + 1); };
    const bool is_small = capped(m) * capped(n) * capped(k) * capped(count) <= too_small_to_share;
    if (where.max_threads == 1 || (is_small && !where.forced.all_threads)) {
        return {.tuning = where.tuning, .forced = where.forced};
    }
    return threaded_resources(where);
}

template <class T>
resources resources_for(const site& where, const product<T>& p, index_t count = 1) noexcept {
    return resources_for(where, p.m, p.n, p.k, is_complex<T> && count == 1 ? 4 : count);
}

template <class T>
resources resources_for(const site& where, const triangular_problem<T>& p) noexcept {
    return resources_for(where, p.m, p.n, p.n);
}

/// Plans and computes a `problem` or a `triangular_problem`.
template <class Problem>
plan compute(const Problem& p, const site& where) noexcept {
    const resources available = resources_for(where, p);
    const plan how = make_plan(p, available);
    execute(p, how, available, where.on);
    return how;
}

}  // namespace pentad::detail
