// What the c_next hint earns, and what too many threads cost.
#include <sched.h>

#include <utility>

#include "bench/panels.hpp"
#include "bench/shapes/parse.hpp"
#include "bench/studies/studies.hpp"
#include "frame/api/internal.hpp"
#include "frame/runtime/settings.hpp"
#include "frame/runtime/thread_count.hpp"

namespace pentad::bench {
namespace {

enum class hint { next_tile, current_tile, none };

// Each mode has its own process, and all go through the same wrapper, so that it costs each the same.
hint mode = hint::next_tile;
void (*wrapped)(const tile_args<double>&, const auxinfo_t&) = nullptr;

void run_with_hint(const tile_args<double>& tile, const auxinfo_t& next) {
    const std::array<auxinfo_t, 3> choices{{
        next,
        {next.a_next, next.b_next, tile.c, tile.m, tile.n, tile.ldc},
        {next.a_next, next.b_next, &tile, 1, 1, 0},  // one line that is in L1 already
    }};
    wrapped(tile, choices[static_cast<int>(mode)]);
}

/// The entrant, with `first` run at the start of its process.
entrant after(const std::function<void()>& first, const entrant& who) {
    return {who.heading, [first, open = who.open] {
                first();
                return open();
            }};
}

void confine_to_one_cpu(int cpu) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    if (sched_setaffinity(0, sizeof one, &one) != 0)
        throw std::runtime_error("cannot confine a process to one CPU");
}

}  // namespace

void study_hints(table& results, const study_options& wanted) {
    detail::config tuning = detail::default_config();
    const detail::method*& by = tuning.kinds[detail::type_of<double>.id].entries[0].by;
    method_of<double> wrapper(*by);
    wrapped = std::exchange(wrapper.tiles.run, run_with_hint);
    wrapper.tiles.run_paced = nullptr;
    by = &wrapper;
    const context where = detail::make_context(tuning, {.route = detail::path::packed}, results.threads);

    constexpr index_t size = 2400;  // C outgrows L3, yet the rounds are short enough to share their noise
    std::vector<shape> shapes;
    for (const index_t k : {16, 32, 64, 128, 256, 512})
        shapes.push_back(gemm_shape(element::d, "NN", size, size, k));
    results.rows = rows_for(shapes);
    for (std::size_t i = 0; i < shapes.size(); ++i) results.rows[i].x = shapes[i].k;
    results.x_name = "k";
    results.plots_gain = true;

    std::vector<entrant> entrants;
    for (const auto& [name, each] : {std::pair{"c_next", hint::next_tile},
                                     {"current tile", hint::current_tile},
                                     {"no prefetch", hint::none}})
        entrants.push_back(after([each = each] { mode = each; }, api_entrant(name, where)));
    constexpr int rounds_to_see_one_percent = 31;
    study_options patient = wanted;
    if (patient.how.rounds == 0) patient.how.rounds = rounds_to_see_one_percent;
    patient.race(results, shapes, entrants);
}

void study_confined(table& results, const study_options& wanted) {
    const auto confine = [cpu = sched_getcpu()] {
        detail::max_thread_count();  // settled while every CPU is still in sight
        confine_to_one_cpu(cpu);
    };
    const auto with_threads = [&](const char* name, int threads) {
        return after(confine, api_entrant(name, detail::make_context(detail::default_config(), {}, threads)));
    };
    std::vector<shape> shapes;
    for (const index_t size : {64, 128, 256, 512, 1200})
        shapes.push_back(gemm_shape(element::d, "NN", size, size, size));
    shapes.push_back(gemm_shape(element::d, "TN", 32, 32, 100'000));
    shapes.push_back(parse_shape("dtrsm LLNN 1000 1000"));
    results.threads = 8;
    wanted.race(results, shapes, {with_threads("8 threads", 8), with_threads("1 thread", 1)});
}

}  // namespace pentad::bench
