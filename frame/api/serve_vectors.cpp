#include "frame/api/serve_vectors.hpp"

#include "frame/api/call_log.hpp"
#include "frame/api/vector_names.hpp"
#include "frame/plan/vector_plan.hpp"
#include "frame/vectors/engine.hpp"

namespace pentad::detail {
namespace {

/// A small call never asks for the thread count, which loads the topology.
plan plan_for(index_t bytes, const call_settings& settings) {
    const thresholds& t = settings.tuning->planner;
    const bool is_small = bytes < 2 * t.cycles_per_thread * t.streamed_bytes_per_cycle;
    if (settings.max_threads == 1 || (is_small && !settings.forced.all_threads))
        return {.route = path::vector};
    return plan_vectors(bytes, threaded_resources(settings));
}

/// Runs execute(workers).
template <class Call, class Execute>
void plan_and_log(const Call& call, const call_settings& settings, const Execute& execute) {
    const index_t start = settings.logs ? nanoseconds_now() : 0;
    const plan how = plan_for(traffic_of(call), settings);
    execute(crew(*settings.tuning, how, settings.on));
    if (!settings.logs) [[likely]]
        return;
    const index_t nanoseconds = nanoseconds_now() - start;
    write_log(logged_form(call), how, nanoseconds);
}

}  // namespace

template <class T>
vector_result<T> serve(const vector_call<T>& call, const call_settings& settings) noexcept {
    vector_result<T> result;
    plan_and_log(call, settings, [&](const crew& workers) { result = execute(call, workers); });
    return result;
}

template <class T>
void serve(const matrix_call<T>& call, const call_settings& settings) noexcept {
    plan_and_log(call, settings, [&](const crew& workers) { execute(call, workers); });
}

#define PENTAD_INSTANTIATE(T)                                                              \
    template vector_result<T> serve(const vector_call<T>&, const call_settings&) noexcept; \
    template void serve(const matrix_call<T>&, const call_settings&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
