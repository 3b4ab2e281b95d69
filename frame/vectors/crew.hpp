// The threads of a call of level 1 or 2, and the two ways in which they share it.
#pragma once

#include <cstddef>

#include "frame/plan/sharing.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad {
class executor;
}

namespace pentad::detail {

/// A function that outlives this reference to it.
template <class... Arguments>
class callback {
public:
    template <class Function>
    callback(const Function& function) noexcept
        : function_(&function), call_([](const void* f, Arguments... arguments) {
              (*static_cast<const Function*>(f))(arguments...);
          }) {}

    void operator()(Arguments... arguments) const { call_(function_, arguments...); }

private:
    const void* function_;
    void (*call_)(const void*, Arguments...);
};

struct crew {
    /// One task's share of a sum is at most this large.
    static constexpr index_t max_partial_bytes = index_t{20} * 1024;

    const config& tuning;
    int threads = 1;
    bool brief = false;
    executor* on = nullptr;
    index_t shares_each = 1;  // more for a long call, so that a slow core takes less of it

    crew(const config& of_call, const plan& how, executor* threads_from) noexcept
        : tuning(of_call), threads(how.threads), brief(how.brief), on(threads_from) {
        const thresholds& t = tuning.planner;
        if (threads > 1 && !brief)
            shares_each = std::clamp<index_t>(how.cycles / threads / cycles_per_task(t, threads), 1,
                                              t.tasks_per_thread);
    }

    template <class T>
    const vector_kernels<T>& kernels() const {
        return tuning.vectors->of<T>();
    }

    /// Runs independent tasks.
    void for_each(index_t tasks, callback<index_t> work) const noexcept;

    /// Cuts [0, extent) into a share or a few for each thread, at multiples of `unit`.
    void for_each_share(index_t extent, index_t unit, callback<range> work) const noexcept;

    /// Each task computes a partial result of `bytes`, and one thread at a time folds those in order. So the
    /// threads have no say in the order of a sum.
    void fold_in_order(index_t tasks, index_t bytes, callback<index_t, void*> compute,
                       callback<index_t, const void*> fold) const noexcept;
};

}  // namespace pentad::detail
