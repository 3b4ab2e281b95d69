#include <cstdlib>

#include "bench/child.hpp"
#include "bench/command/commands.hpp"
#include "bench/command/kernel_choice.hpp"
#include "bench/files.hpp"
#include "bench/measure/api_calls.hpp"
#include "bench/measure/libraries.hpp"
#include "bench/measure/microkernel.hpp"
#include "bench/measure/peak.hpp"
#include "bench/output/output.hpp"
#include "bench/shapes/generate.hpp"
#include "bench/shapes/shape_file.hpp"
#include "config/cpu.hpp"
#include "frame/runtime/thread_count.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad::bench {
namespace {

constexpr const char* level_3_title = "Level-3 calls";

template <class Parse>
auto parse_argument(const char* what, const std::string& text, const Parse& parse) {
    try {
        return parse(text);
    } catch (const input_error& error) {
        throw input_error(join(what, ' ', in_quotes(text), ": ", error.what()));
    }
}

/// The shell splits a shape that is not quoted. One ends where a routine, or another whole shape, begins.
std::vector<std::string> regrouped(const std::vector<std::string>& arguments) {
    std::vector<std::string> shapes;
    bool is_open = false;
    for (const std::string& argument : arguments) {
        const std::vector<std::string> words = words_of(argument);
        const bool is_one_word = words.size() == 1;
        const bool is_routine = !words.empty() && std::ranges::any_of(routines, [&](const routine& each) {
            return words[0].find(each.name) != std::string::npos;
        });
        const auto is_size = [](const std::string& word) { return is_digit(word[0]) || word[0] == '@'; };
        const bool follows_name = is_open && std::ranges::none_of(words_of(shapes.back()), is_size);
        if (is_open && !is_routine && (is_one_word || follows_name)) {
            shapes.back() += ' ' + argument;
        } else {
            shapes.push_back(argument);
            is_open = is_one_word;
        }
    }
    return shapes;
}

class workload {
public:
    workload(const bench_options& wanted, table& results)
        : results_(results), is_for_level_3_(!wanted.kernel.empty()) {
        const std::vector<std::string> typed = regrouped(wanted.shapes);
        if (!wanted.sweep.empty()) {
            add_sweep(typed, wanted.sweep);
            return;
        }
        if (!wanted.thread_sweep.empty()) {
            add_thread_sweep(typed, wanted.thread_sweep);
            return;
        }
        for (const std::string& text : typed) add(parse_argument("shape", text, parse_shape));
        for (const std::string& path : wanted.shape_files) add_file(path);
        for (const shape& call : random_shapes(wanted.random, wanted.seed)) add(call);
        if (!shapes.empty()) return;
        results_.title = "Shapes from neural networks and LAPACK";
        for (const shape& call : demonstration_shapes()) add(call);
    }

    std::vector<shape> shapes;

private:
    void add(const shape& call, index_t calls = 1, index_t x = 0) {
        if (is_for_level_3_ && call.level() < 3)
            throw input_error(join("--kernel is for level 3, and has no part in ", call.routine_name()));
        if (call.level() < 3 && results_.title == level_3_title) results_.title = "BLAS calls";
        shapes.push_back(call);
        results_.rows.push_back({.label = call.text(), .flops = call.flops(), .calls = calls, .x = x});
    }

    void add_file(const std::string& path) {
        const shape_list list = read_shape_file(path);
        for (const std::string& note : list.notes) print(join("pentad: ", note, '\n'), stderr);
        const std::size_t before = shapes.size();
        index_t skipped = 0;
        index_t untimed = 0;
        for (const tally& each : list.shapes) {
            if (is_for_level_3_ && each.call.level() < 3) ++skipped;
            else if (each.call.does(action::untimed)) untimed += each.calls;
            else if (!each.call.is_empty()) add(each.call, each.calls);
        }
        if (untimed > 0)
            print(join("pentad: ", path,
                       ": skipped calls of laswp, larfb or geqrs, which cannot be timed: ", untimed, '\n'),
                  stderr);
        if (skipped > 0)
            print(join("pentad: ", path, ": --kernel is for level 3; skipped other shapes: ", skipped, '\n'),
                  stderr);
        if (shapes.size() == before) throw input_error(path + " has no shape to time");
    }

    void add_sweep(const std::vector<std::string>& typed, const std::string& ranges) {
        const std::string pattern = typed.empty() ? "dgemm NN @ @ @" : typed.front();
        if (typed.size() > 1 || pattern.find('@') == std::string::npos)
            throw input_error(
                "--sweep takes one shape, with @ for each size to vary, such as 'sgemm NN @ @ 64'");
        results_.title = replaced(pattern, "@", "n");
        results_.x_name = "n";
        for (const index_t size : parse_argument("--sweep", ranges, sweep_sizes))
            add(parse_argument("shape", replaced(pattern, "@", join(size)), parse_shape), 1, size);
    }

    void add_thread_sweep(const std::vector<std::string>& typed, const std::string& ranges) {
        if (typed.size() > 1) throw input_error("--sweep-threads takes one shape");
        // The default keeps each thread busy for some milliseconds, on a laptop or a server.
        const index_t size = num_threads() > 16 ? 8000 : 3000;
        const shape call =
            parse_argument("shape", typed.empty() ? join("dgemm ", size) : typed.front(), parse_shape);
        const std::string all = join("1:", num_threads(), ":x1.5,", num_threads());
        const std::vector<index_t> counts =
            parse_argument("--sweep-threads",
                           words_of(ranges) == std::vector<std::string>{"all"} ? all : ranges, sweep_sizes);
        if (counts.back() > detail::max_thread_count())
            throw input_error(join("--sweep-threads goes to ", counts.back(), ", but this machine allows ",
                                   detail::max_thread_count()));
        for (const index_t count : counts) {
            add(call, 1, count);
            results_.rows.back().label = join(count, count == 1 ? " thread" : " threads");
            results_.threads = results_.rows.back().threads = static_cast<int>(count);
        }
        results_.title = call.text();
        results_.x_name = "threads";
    }

    table& results_;
    bool is_for_level_3_;
};

std::string plan_text(const shape& call, const context& where) {
    const char* vectors = detail::config_of(where).vectors->name;
    if (call.level() < 3) return join(call.is_lapack() ? "factor, " : "vector, ", vectors);
    const explanation plan = explain_shape(call, where);
    if (plan.path.empty()) return "served by " + plan.provider;
    const std::string kernel =
        plan.path == "vector" ? vectors : join(plan.kernel, ' ', plan.mr, 'x', plan.nr);
    const std::string tile = join(plan.path, ", ", kernel, ", ");
    if (call.batch > 1) return tile + "for one item";
    return join(tile, plan.threads, plan.threads == 1 ? " thread" : " threads");
}

std::vector<entrant> entrants_for(const bench_options& wanted, const kernel_choice& kernels) {
    // By default Pentad is called as the others are. But the BLAS symbols cannot be given a kernel.
    std::vector<entrant> all;
    if (!wanted.kernel.empty()) {
        all.push_back(api_entrant(parse_library(wanted.kernel).name, kernels.where()));
        all.push_back(api_entrant("pentad", {}));
    } else {
        all.push_back(library_entrant({"pentad", overlay_path()}));
    }
    for (const std::string& text : wanted.against) all.push_back(library_entrant(parse_library(text)));
    for (auto each = all.begin(); each != all.end(); ++each)
        while (std::any_of(all.begin(), each,
                           [&](const entrant& x) { return x.heading.name == each->heading.name; }))
            each->heading.name += '\'';
    return all;
}

/// In a process of its own, as when it is timed.
void print_chosen_kernels(const named_library& peer) {
    wait_for(start_child([&] {
        if (const std::string kernels = kernels_chosen_by(library(peer.path)); !kernels.empty())
            print(join("Kernels of ", peer.name, ": ", kernels, '\n'));
    }));
}

void race_microkernels(table& results, const kernel_choice& kernels, const race_options& how) {
    std::vector<job> tiles;
    std::vector<job> peaks;
    const double peak_flops = run_peak_loop();
    kernels.for_each([&]<class T>(const method_of<T>& kernel) {
        if (!detail::is_usable(kernel.needs)) return;
        const auto tile = std::make_shared<resident_tile<T>>(kernel);
        results.rows.push_back(
            {join(kernel.name, ' ', kernel.mr, 'x', kernel.nr, " k=", tile->k()), tile->flops()});
        tiles.push_back({[tile] { (*tile)(); }});
        const bool is_double = std::is_same_v<detail::real_t<T>, double>;
        peaks.push_back({.call = run_peak_loop, .flops = (is_double ? 1 : 2) * peak_flops});
    });
    const auto from = [](const std::vector<job>& jobs) {
        return [&jobs]() -> job_maker { return [&jobs](std::size_t row) { return jobs[row]; }; };
    };
    race(results, {{{"kernel"}, from(tiles)}, {{"peak"}, from(peaks)}}, how);
}

}  // namespace

int bench_command(const bench_options& wanted) {
    unsetenv("PENTAD_VERBOSE");  // it may be left over from making the log that is to be replayed
    unsetenv("PENTAD_OVERLAY");  // here the overlay has no host to pass calls to
    if (wanted.offset % 8 != 0) throw input_error(join("--offset is a multiple of 8, not ", wanted.offset));
    load_topology_without_plugins();
    const kernel_choice kernels(wanted.kernel);
    if (wanted.threads > 0) set_num_threads(wanted.threads);

    table results{.title = "Microkernels, with their operands in L1, over the FMA peak"};
    std::vector<shape> shapes;
    if (!wanted.microkernel) {
        results = {.title = level_3_title, .threads = num_threads()};
        shapes = workload(wanted, results).shapes;
    }
    if (wanted.list) {
        for (const row& each : results.rows)
            print(each.label + (each.calls > 1 ? join("  # ", each.calls, " calls\n") : "\n"));
        return 0;
    }
    if (!wanted.title.empty()) results.title = wanted.title;
    const std::vector<entrant> entrants =
        wanted.microkernel ? std::vector<entrant>{} : entrants_for(wanted, kernels);
    for (const shape& call : shapes) require_memory(call, entrants.size());
    if (!wanted.plot.empty()) require_writable(wanted.plot);

    race_options how{.rounds = wanted.rounds};
    if (!wanted.as_json) how.after_row = print_row;
    if (wanted.microkernel) {
        race_microkernels(results, kernels, how);
    } else {
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            if (results.rows[i].threads > 0) set_num_threads(results.rows[i].threads);
            results.rows[i].plan = plan_text(shapes[i], kernels.where());
        }
        race_shapes(results, shapes, entrants, how, wanted.offset);
    }

    if (wanted.as_json) {
        print(to_json(results));
    } else if (!wanted.microkernel) {
        print_summary(results);
        for (const std::string& text : wanted.against) print_chosen_kernels(parse_library(text));
        if (!results.has_faults()) print("Every result was verified.\n");
    }
    if (!wanted.plot.empty()) write_text(wanted.plot, to_svg(results));
    return results.has_faults() ? exit_failed : 0;
}

}  // namespace pentad::bench
