// The settings for one call: its config, providers, executor and thread limit.
#pragma once

#include <atomic>
#include <tuple>

#include <pentad/context.hpp>

#include "frame/api/checks.hpp"
#include "frame/loops/engine.hpp"
#include "frame/providers/choice.hpp"

namespace pentad::detail {

/// Everything about a call that is not the problem. It owns nothing.
struct call_settings {
    const config* tuning = nullptr;
    bool logs = false;
    forcing forced = {};
    ranking providers = {};
    executor* on = nullptr;
    int fixed_threads = 0;  // in place of what the executor or the machine has
    int max_threads = 0;
    accuracy wanted = accuracy::inherited;
};

struct context_state {
    /// The program's own kernels, as methods.
    std::tuple<typed_method<float>, typed_method<double>, typed_method<cfloat>, typed_method<cdouble>>
        adapted;
    config tuning;
    std::vector<const provider*> providers;
    call_settings settings;  // points to the two above
    bool is_plain = false;   // there is no provider, log or override, so a tiny product needs no plan
};

struct access {
    static const context_state* state_of(const context* c) noexcept {
        return c != nullptr ? c->state_.get() : nullptr;
    }
    template <class Weights>
    static auto state_of(const Weights& w) noexcept -> decltype(w.state_.get()) {
        return w.state_.get();
    }
    static context context_with(std::shared_ptr<const context_state> state) noexcept {
        context made;
        made.state_ = std::move(state);
        return made;
    }
};

/// The default context's config while that context is plain. Null before the first call.
[[gnu::visibility("hidden")]] extern constinit std::atomic<const config*> plain_default;

call_settings look_up_default_settings() noexcept;

/// For when a provider has been added.
void forget_default_settings() noexcept;

inline call_settings default_settings() noexcept {
    const config* plain = plain_default.load(std::memory_order_acquire);
    return plain != nullptr ? call_settings{.tuning = plain} : look_up_default_settings();
}

inline call_settings settings_of(const options& how) {
    check_not_negative("max_threads", how.max_threads);
    check_accuracy(how.accuracy);
    const context_state* state = access::state_of(how.context);
    call_settings settings = state != nullptr ? state->settings : default_settings();
    settings.max_threads = how.max_threads;
    settings.wanted = how.accuracy;
    return settings;
}

/// Whether `settings_of` would not refuse them.
inline bool are_valid(const options& how) noexcept {
    return how.max_threads >= 0 && how.accuracy <= accuracy::normwise;
}

/// The config of a plain context, or else null.
inline const config* plain_config_of(const context* chosen) noexcept {
    const context_state* state = access::state_of(chosen);
    if (state == nullptr) return plain_default.load(std::memory_order_acquire);
    return state->is_plain ? &state->tuning : nullptr;
}

int threads_at(const call_settings& settings) noexcept;
resources threaded_resources(const call_settings& settings) noexcept;

/// A small call never asks for the thread count, which loads the topology.
[[gnu::always_inline]] inline resources resources_of(bool is_small, const call_settings& settings) noexcept {
    if (settings.max_threads == 1 || (is_small && !settings.forced.all_threads))
        return {.tuning = settings.tuning, .forced = settings.forced, .wanted = settings.wanted};
    return threaded_resources(settings);
}

}  // namespace pentad::detail
