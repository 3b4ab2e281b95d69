#include "frame/api/serve.hpp"

#include <cstdio>

#include "frame/api/call_log.hpp"
#include "frame/providers/requests.hpp"

namespace pentad::detail {
namespace {

[[gnu::always_inline]] inline resources resources_for(const problem& p,
                                                      const call_settings& settings) noexcept {
    const index_t most = settings.tuning->planner.unshared_macs;
    const auto capped = [&](index_t size) { return std::clamp<index_t>(size, 1, most + 1); };
    const index_t repeats = p.items != nullptr ? p.items->count : p.sum.parts * p.sum.parts;
    const bool is_small = capped(capped(p.m()) * capped(p.n()) * capped(p.k())) * capped(repeats) <= most;
    return resources_of(is_small, settings);
}

/// Without what holds only for the moment.
resources lasting(resources available) {
    available.handoff_delay = 0;
    return available;
}

[[gnu::always_inline]] inline served run_on_engine(const problem& p, const call_settings& settings,
                                                   const kept_plan* kept) noexcept {
    // Inside a parallel region, for one, there are fewer threads than when a plan was made.
    if (kept != nullptr && kept->stores_sums == p.stores_sums() &&
        (kept->how.threads == 1 || kept->how.threads <= threads_at(settings))) {
        return {kept->how, execute(p, kept->how, kept->available, settings.on)};
    }
    const resources available = resources_for(p, settings);
    if (p.items != nullptr) return execute_batch(p, available, settings.on);
    const plan how = make_plan(p, available);
    const path taken = execute(p, how, available, settings.on);
    if (is_among(p.op, rank_2k_updates) && p.multiplies_anything()) {
        const problem second = second_product(p);
        plan_and_execute(second, available, settings.on);
    }
    return {how, taken};
}

/// Returns the provider that served, or null if the problem is left to the engine.
const provider* offer_to_providers(const problem& p, const call_settings& settings, caller from) {
    static constinit std::atomic<bool> has_warned = false;
    try {
        const provider* chosen = provider_for(p, settings);
        if (chosen == nullptr) return nullptr;
        calling_back([&] { with_blas_type(p.sum, [&]<class T>(T) { serve(*chosen, request_of<T>(p)); }); });
        return chosen;
    } catch (...) {
        if (from == caller::cpp) throw;
        status cause;
        report_exception(&cause);
        if (!has_warned.exchange(true))
            std::fprintf(stderr, "pentad: a provider failed, so the built-in engine took the call: %s\n",
                         cause.message);
        return nullptr;
    }
}

/// If a provider takes the first item of a batch, each item is offered by itself.
[[gnu::noinline]] const provider* offer_items(const problem& p, const call_settings& settings, caller from) {
    if (p.items == nullptr) return offer_to_providers(p, settings, from);
    const provider* first = offer_to_providers(p.item(0), settings, from);
    for (index_t i = 1; first != nullptr && i < p.items->count; ++i) {
        if (offer_to_providers(p.item(i), settings, from) == nullptr)
            run_on_engine(p.item(i), settings, nullptr);
    }
    return first;
}

bool changes_nothing(const problem& p) {
    const bool keeps_c = p.beta.is_one && p.after == nullptr && !is_among(p.op, triangular_operations);
    return p.c.empty() || (keeps_c && !p.multiplies_anything());
}

served dispatch(const problem& p, const call_settings& settings, caller from, const kept_plan* kept) {
    if ((p.items != nullptr && p.items->count == 0) || (from == caller::blas && changes_nothing(p)))
        return {};
    if (!settings.providers.empty()) [[unlikely]] {
        if (const provider* outside = offer_items(p, settings, from)) return *outside;
    }
    return run_on_engine(p, settings, kept);
}

}  // namespace

kept_plan::kept_plan(const problem& shape, const call_settings& settings) noexcept
    : available(lasting(resources_for(shape, settings))),
      how(make_plan(shape, available)),
      stores_sums(shape.stores_sums()) {}

const provider* provider_for(const problem& p, const call_settings& settings) {
    if (!p.is_standard() || !p.multiplies_anything()) return nullptr;
    return calling_back([&] {
        return with_blas_type(p.sum,
                              [&]<class T>(T) { return choose(settings.providers, request_of<T>(p)); });
    });
}

void serve(const problem& p, const call_settings& settings, caller from, const kept_plan* kept) {
    const index_t start = settings.logs ? nanoseconds_now() : 0;
    const served outcome = dispatch(p, settings, from, kept);
    if (settings.logs) [[unlikely]]
        write_log(p, outcome, nanoseconds_now() - start);
}

}  // namespace pentad::detail
