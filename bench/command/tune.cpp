#include <cmath>
#include <ctime>

#include "bench/check/checker.hpp"
#include "bench/command/commands.hpp"
#include "bench/command/kernel_choice.hpp"
#include "bench/measure/api_calls.hpp"
#include "bench/shapes/parse.hpp"
#include "bench/text.hpp"
#include "bench/tune/search.hpp"
#include "config/config_text.hpp"
#include "config/registry.hpp"

namespace pentad::bench {
namespace {

using detail::config;

/// Redrawn on a terminal; elsewhere, a line for each tenth of the time.
class progress_bar {
public:
    explicit progress_bar(double seconds) : seconds_(seconds) {}

    double elapsed() const { return now() - start_; }

    void show(const std::string& label) {
        constexpr int width = 30;
        const int filled = std::min(width, static_cast<int>(width * elapsed() / seconds_));
        if (!is_terminal_ && filled < shown_ + width / 10) return;
        shown_ = filled;
        print(format("[%-*s] %3.0f/%.0f s  %s%s", width, std::string(filled, '#'), elapsed(), seconds_, label,
                     is_terminal_ ? "\033[K\r" : "\n"),
              stderr);
    }

    void clear() const {
        if (is_terminal_) print("\033[K", stderr);
    }

private:
    double seconds_;
    double start_ = now();
    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    int shown_ = 0;
};

/// The product that the candidates for one element type are timed on.
class trial {
public:
    using configure = std::function<config(const blocksizes&)>;

    trial(element type, configure config_for, int threads, double seconds_each)
        : type_(type), config_for_(std::move(config_for)), threads_(threads), seconds_each_(seconds_each) {}

    double seconds(const blocksizes& blocks) const {
        const context where =
            detail::make_context(config_for_(blocks), {.route = detail::path::packed}, threads_);
        const timed_call call = bind_api(*x_, where);
        if (threads_ > 1) return seconds_per_call(call);
        // One thread's CPU time leaves out the turns that other programs take.
        const std::clock_t start = std::clock();
        call();
        return static_cast<double>(std::clock() - start + 1) / CLOCKS_PER_SEC;
    }

    /// Grows the product for as long as these blocksizes do it in well under the time allowed.
    blocksizes fit(const blocksizes& blocks) {
        constexpr index_t smallest = 96;
        constexpr index_t largest = 2000;
        for (index_t m = x_ ? x_->call.m : smallest;;) {
            if (!x_ || x_->call.m != m) {
                x_.emplace(gemm_shape(type_, "NN", m, 2 * m, 2 * m), 0);
                seconds(blocks);
            }
            // The time allowed is on the clock, of which a busy machine gives this program only a part.
            const double time = seconds_per_call([&] { gflops = 1e-9 * x_->call.flops() / seconds(blocks); },
                                                 seconds_each_ / 4);
            if (time > 0.6 * seconds_each_ || m == largest) return {.mc = m, .kc = m, .nc = 2 * m};
            m = std::min(largest, static_cast<index_t>(m * std::cbrt(seconds_each_ / time)));
        }
    }

    double gflops = 0;  // of the last fit

private:
    element type_;
    configure config_for_;
    int threads_;
    double seconds_each_;
    std::optional<operands> x_;
};

std::vector<element> types_to_tune(const std::string& list, const kernel_choice& kernels) {
    if (list.empty() && !kernels.types().empty()) return kernels.types();
    std::vector<std::string> names = split(lower_case(list.empty() ? "s,d,c,z" : list), ", ");
    std::vector<element> types;
    for_each_type([&]<class T>(T, element type) {
        if (std::erase(names, detail::type_label<T>) > 0) types.push_back(type);
    });
    if (types.empty() || !names.empty())
        throw input_error(
            join("--types is a list of s, d, c, z, bf16, i8 and f16, such as s,d; not '", list, "'"));
    return types;
}

/// The search runs a kernel in this process, and a faulty one is not worth tuning.
bool passes_check(const kernel_choice& kernels) {
    bool passes = true;
    kernels.for_each([&](const auto& kernel) {
        const auto fault = passes ? check_kernel(kernel) : std::nullopt;
        if (fault) print(join("pentad: ", kernel.name, " fails `pentad check`.\n", fault->message), stderr);
        passes = passes && !fault;
    });
    return passes;
}

/// In the words of config/rows.cpp.
std::string row_text(const config& tuned) {
    const detail::cpu_identity cpu = detail::host_cpu();
    cpu_features needs = cpu_features::none;
    std::string entries;
    for_each_type([&]<class T>(T, element) {
        const auto& [kernel, blocks, offers] = tuned.first<T>();
        needs = needs | kernel->needs;
        entries += join("        .", detail::type_label<T>, " = {.kernel = \"", kernel->name,
                        "\", .mc = ", blocks.mc, ", .kc = ", blocks.kc, ", .nc = ", blocks.nc, "},\n");
    });
    const std::string thresholds = detail::thresholds_text(tuned.planner);
    if (!thresholds.empty())
        entries +=
            join("        .planner = {.", replaced(replaced(thresholds, ",", ", ."), "=", " = "), "},\n");
    const char* vendor = std::array{"other", "intel", "amd", "arm"}[static_cast<int>(cpu.vendor)];
    return join("    config_row{\n        .name = \"my_cpu\",\n        .needs = ",
                replaced(detail::feature_names(needs), " ", " | "),
                ",\n        .matches = [](const cpu_identity& cpu) { return is(cpu, ",
                format("%s, 0x%x, {0x%x}", vendor, cpu.family, cpu.model), "); },\n        .caches = {",
                tuned.caches.l1 / 1024, " * kib, ", tuned.caches.l2 / 1024, " * kib, ",
                tuned.caches.l3 / 1024, " * kib},\n", entries, "    },\n");
}

}  // namespace

int tune_command(const tune_options& wanted) {
    constexpr double timings_per_type = 300;
    if (std::isnan(wanted.seconds)) throw input_error("--seconds is not a number");
    unsetenv("PENTAD_VERBOSE");
    const kernel_choice kernels(wanted.kernel);
    const std::vector<element> types = types_to_tune(wanted.types, kernels);
    if (!wanted.kernel.empty() && !passes_check(kernels)) return exit_failed;
    config tuned = kernels.tuning();
    progress_bar bar(wanted.seconds);
    std::size_t remaining = types.size();
    std::string setting;

    for_each_type([&]<class T>(T, element type) {
        if (std::ranges::count(types, type) == 0) return;
        const auto text = [](const blocksizes& blocks) {
            return detail::blocksizes_text(detail::type_label<T>, blocks);
        };
        const auto config_for = [&](const blocksizes& blocks) {
            return detail::with_blocksizes(tuned, detail::type_of<T>, blocks);
        };
        const double begun = bar.elapsed();
        const double allowed = std::max(wanted.seconds - begun, 1e-3) / remaining--;
        const blocksizes start = tuned.first<T>().blocks;
        trial product(type, config_for, wanted.threads, allowed / timings_per_type);

        const search_result found = search_blocksizes(
            {.rounded =
                 [&](const blocksizes& blocks) { return config_for(blocks).template first<T>().blocks; },
             .fit_problem = [&](const blocksizes& blocks) { return product.fit(blocks); },
             .seconds =
                 [&](const blocksizes& blocks) {
                     bar.show(text(blocks));
                     return product.seconds(blocks);
                 },
             .progress = [&] { return (bar.elapsed() - begun) / allowed; }},
            start);
        tuned = config_for(found.best);
        setting += (setting.empty() ? "" : " ") + text(found.best);
        bar.clear();
        print(join(text(found.best), format("  %.1f GFLOP/s, ", product.gflops),
                   found.speedup > 1 ? format("%.3f times as fast as %s\n", found.speedup, text(start))
                                     : "unchanged: no gain above the noise\n"));
    });
    print(join("\nA row for config/rows.cpp, to go above the first that matches this CPU:\n\n",
               row_text(tuned), "\nOr, without rebuilding:\n\n    export PENTAD_BLOCKSIZES='", setting,
               "'\n"));
    return 0;
}

}  // namespace pentad::bench
