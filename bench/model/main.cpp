// pentad-model: how a product would scale on a machine that is not at hand.
#include <getopt.h>

#include <numeric>

#include "bench/measure/api_calls.hpp"
#include "bench/model/play.hpp"
#include "bench/shapes/parse.hpp"
#include "bench/text.hpp"
#include "config/cpu.hpp"
#include "config/registry.hpp"

namespace pentad::bench {
namespace {

constexpr const char* usage = R"(Usage: pentad-model [OPTION...] SHAPE...

Plays each gemm's real plan on a made-up machine. A shape is as for `pentad bench`, such as 'sgemm NN 8000 8000 8000'.

  --machine TEXT  hwloc's notation, or a file.xml from lstopo (default: this machine)
  --cores N       only the first N of its cores
  --threads N     the most threads (default: one for each core)
  --slow N        the last N cores run at half speed
  --config NAME   a row of the registry (default: this CPU's)
  --cold          the workers are asleep, and the caches empty
  --table         in place of one machine, the fifteen of docs/performance.md, as Markdown
  --check         also time each shape here, on one thread and on all
)";

struct model_options {
    std::string machine, config;
    int cores = 0, slow = 0;
    play_options how;
    bool table = false, check = false;
};

detail::problem problem_of(const shape& call) {
    if (call.level() != 3 || !call.is(operation::gemm) || call.batch > 1)
        throw input_error(call.text() + " is not a single gemm");
    const detail::element_type type = detail::input_types[static_cast<int>(call.type)].type;
    const detail::element_type sum = type.is_integer   ? detail::type_of<std::int32_t>
                                     : type.bytes == 2 ? detail::type_of<float>
                                                       : type;
    const auto stored = [](const extents& x, detail::element_type of, char flag) {
        const detail::operand plain = {nullptr, x.rows, x.cols, 1, x.ld, of};
        return flag == 'N' ? plain : transposed(plain);
    };
    return {operation::gemm,
            sum,
            stored(call.a(), type, call.flags[0]),
            stored(call.b(), type, call.flags[1]),
            stored(call.c(), sum, 'N'),
            1,
            1};
}

detail::config config_for(const model_options& wanted, const server& machine) {
    if (wanted.config.empty())
        return make_config(row_for(detail::host_cpu()), detail::host_cpu().features, machine.caches);
    for (const detail::config_row& row : detail::config_rows())
        if (row.name == lower_case(wanted.config)) return make_config(row, row.needs, machine.caches);
    throw input_error("there is no config named " + in_quotes(wanted.config));
}

std::string megabytes(double bytes) { return format("%.1f MB", bytes / 1e6); }

/// The median of rounds in which one thread and all take turns.
double measured_speedup(const shape& call, int threads) {
    require_memory(call, 1);
    operands x(call, 0);
    x.make_repeatable();
    const context where;
    const timed_call multiply = bind_api(x, where);
    const auto seconds_on = [&](int count) {
        constexpr double least_seconds = 0.01;
        set_num_threads(count);
        multiply();
        return seconds_per_call(multiply, least_seconds);
    };
    std::vector<double> ratios(9);
    for (double& each : ratios) each = seconds_on(1) / seconds_on(threads);
    return median(ratios);
}

void report(const shape& call, const server& machine, const model_options& wanted) {
    const detail::problem p = problem_of(call);
    const detail::config tuning = config_for(wanted, machine);
    const outcome alone = play(p, tuning, machine, {1, wanted.how.is_cold});
    const outcome all = play(p, tuning, machine, wanted.how);
    const detail::plan& how = all.how;
    const auto line = [](const char* name, const auto&... parts) {
        print(format("  %-12s%s\n", name, join(parts...)));
    };
    print(call.text() + '\n');
    line("Plan", name_of(how.route), ", split by ", name_of(how.sharing), " into tasks of ", how.task_m,
         " x ", how.task_n,
         how.teams > 1 ? join(", for ", how.teams_down, " x ", how.teams / how.teams_down, " teams") : "");
    line("Threads", all.threads_with_work, " with work, of ", how.threads, " planned and ",
         machine.cores.size(), " cores");
    line("Packed", megabytes(all.packed_bytes));
    line("Past an L3", megabytes(all.moved.operands), " of A and B, ", megabytes(all.moved.c), " of C, ",
         megabytes(all.moved.workspace), " of workspace");
    for (const auto& [name, each] : {std::pair{"By L3", &all.moved.by_l3}, {"By node", &all.moved.by_node}})
        if (each->size() > 1)
            line(name,
                 std::accumulate(each->begin(), each->end(), std::string(),
                                 [](const std::string& text, double bytes) {
                                     return text + format("%.0f ", bytes / 1e6);
                                 }),
                 "MB");
    line("Waits", all.waits,
         format(", for %.1f%% of the threads' time", 100 * all.waited_cycles / all.cycles / how.threads));
    line("Predicted", format("%.2f times one thread; efficiency %.2f", alone.cycles / all.cycles,
                             efficiency(alone, all, machine)));
    const int threads = wanted.how.threads > 0 ? wanted.how.threads : static_cast<int>(machine.cores.size());
    if (wanted.check) line("Measured", format("%.2f times one thread", measured_speedup(call, threads)));
}

void print_table(const std::vector<shape>& shapes, const model_options& wanted) {
    std::string heading = "| Machine | Cores |";
    std::string rule = "| --- | --: |";
    for (const shape& call : shapes) heading += join(" `", call.text(), "` |"), rule += " --: |";
    print(join(heading, " A and B of the first, over the best grid |\n", rule, " --: |\n"));
    for (const auto& [kind, name] : {std::pair{server_kind::one_l3, "One L3"},
                                     {server_kind::l3_for_each_8, "An L3 for each 8"},
                                     {server_kind::two_sockets, "Two sockets"}})
        for (const int cores : {8, 16, 61, 96, 192}) {
            const server machine = server_of(kind, cores);
            const detail::config tuning = config_for(wanted, machine);
            std::string row = join("| ", name, " | ", cores, " |");
            std::string traffic;
            for (const shape& call : shapes) {
                const detail::problem p = problem_of(call);
                const outcome all = play(p, tuning, machine, {0, wanted.how.is_cold});
                row += format(" %.2f (%d) |",
                              efficiency(play(p, tuning, machine, {1, wanted.how.is_cold}), all, machine),
                              all.threads_with_work);
                const index_t nc = tuning.methods_for(p.a.type, p.b.type).first().blocks.nc;
                if (traffic.empty())
                    traffic = format(" %.2f |\n", all.moved.operands / best_grid_bytes(p, machine.l3s, nc));
            }
            print(row + traffic);
        }
}

int run_model(int argc, char** argv) {
    constexpr std::array<option, 10> options{{{"machine", required_argument, nullptr, 'm'},
                                              {"cores", required_argument, nullptr, 'n'},
                                              {"threads", required_argument, nullptr, 't'},
                                              {"slow", required_argument, nullptr, 's'},
                                              {"config", required_argument, nullptr, 'r'},
                                              {"cold", no_argument, nullptr, 'c'},
                                              {"table", no_argument, nullptr, 'T'},
                                              {"check", no_argument, nullptr, 'k'},
                                              {"help", no_argument, nullptr, 'h'},
                                              {}}};
    model_options wanted;
    for (int letter = 0; (letter = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
        switch (letter) {
            case 'm': wanted.machine = optarg; break;
            case 'n': wanted.cores = static_cast<int>(parse_size(optarg)); break;
            case 't': wanted.how.threads = static_cast<int>(parse_size(optarg)); break;
            case 's': wanted.slow = static_cast<int>(parse_size(optarg)); break;
            case 'r': wanted.config = optarg; break;
            case 'c': wanted.how.is_cold = true; break;
            case 'T': wanted.table = true; break;
            case 'k': wanted.check = true; break;
            case 'h': print(usage); return 0;
            default: throw input_error(usage);
        }
    }
    std::vector<shape> shapes;
    for (const char* text : std::span(argv + optind, argv + argc)) shapes.push_back(parse_shape(text));
    if (shapes.empty()) throw input_error(usage);
    if (wanted.check && (wanted.table || !wanted.machine.empty() || !wanted.config.empty() ||
                         wanted.slow > 0 || wanted.how.is_cold))
        throw input_error("--check times this machine as it is, in a loop of calls");
    if (wanted.table) return print_table(shapes, wanted), 0;

    server machine = server_from(wanted.machine, wanted.cores);
    if (wanted.slow >= std::ssize(machine.cores)) throw input_error("--slow must leave a core at full speed");
    for (core& each : std::span(machine.cores).last(wanted.slow)) each.speed = 0.5;
    for (const shape& call : shapes) report(call, machine, wanted);
    return 0;
}

}  // namespace
}  // namespace pentad::bench

int main(int argc, char** argv) {
    try {
        return pentad::bench::run_model(argc, argv);
    } catch (const std::exception& error) {
        pentad::bench::print(pentad::bench::join("pentad-model: ", error.what(), '\n'), stderr);
        return 2;
    }
}
