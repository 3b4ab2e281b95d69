#include <algorithm>

#include "bench/output/output.hpp"
#include "bench/text.hpp"
#include "config/cpu.hpp"

namespace pentad::bench {
namespace {

bool has_repeats(const table& results) {
    return std::ranges::any_of(results.rows, [](const row& each) { return each.calls > 1; });
}

bool has_rivals(const table& results) {
    return std::ranges::count(results.columns, true, &column::is_rival) > 1;
}

/// A line of the table, with `text_of(i)` in each column i.
template <class Text>
void print_line(const table& results, const std::string& label, const std::string& calls, const Text& text_of,
                const std::string& ratio = {}, const std::string& plan = {}) {
    std::size_t label_width = 20;
    for (const row& each : results.rows) label_width = std::max(label_width, each.label.size());
    std::string line = format("%-*s", static_cast<int>(label_width), label);
    if (has_repeats(results)) line += format("%9s", calls);
    for (std::size_t i = 0; i < results.columns.size(); ++i)
        line += format(" %*s", std::max(9, static_cast<int>(results.columns[i].name.size()) + 1), text_of(i));
    if (has_rivals(results)) line += format(" %7s", ratio);
    line += "  " + plan;
    print(line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
}

}  // namespace

std::string conditions(const table& results) {
    const bool varies = !results.rows.empty() && results.rows.front().threads > 0;
    return join(detail::cpu_name(), varies ? ", up to " : ", ", results.threads,
                results.threads == 1 ? " thread" : " threads");
}

std::string duration_text(double seconds) {
    for (const auto& [unit, name] : {std::pair{1e-9, "ns"}, {1e-6, "us"}, {1e-3, "ms"}})
        if (seconds < 999.5 * unit) return format("%.3g %s", seconds / unit, name);
    return format(seconds < 100 ? "%.3g s" : "%.0f s", seconds);
}

void print_row(const table& results, const row& line) {
    if (&line == &results.rows.front()) {
        print(join(results.title, " (", conditions(results), ")\n"));
        print_line(
            results, "GFLOP/s", "calls", [&](std::size_t i) { return results.columns[i].name; }, "ratio",
            line.plan.empty() ? "" : "plan");
    }
    const auto rate = [&](std::size_t i) -> std::string {
        const cell& result = line.cells[i];
        if (!result.is_timed()) return result.fault.empty() ? "-" : "FAILED";
        return format(result.rate() < 10 ? "%.2f" : "%.1f", result.rate());
    };
    const auto ratio = results.ratio(line);
    print_line(results, line.label, join(line.calls), rate, ratio ? format("%.3f", *ratio) : "-", line.plan);
    for (std::size_t i = 0; i < line.cells.size(); ++i)
        if (!line.cells[i].fault.empty())
            print(join("  ", results.columns[i].name, ": ", line.cells[i].fault, '\n'));
}

void print_summary(const table& results) {
    if (has_repeats(results))
        print_line(results, "time for all calls", "", [&](std::size_t i) {
            const auto seconds = results.total_seconds(i);
            return seconds ? duration_text(*seconds) : "-";
        });
    if (results.columns.size() > 2)
        print_line(results, "geomean over each", "", [&](std::size_t i) {
            const auto each = results.summarise(i);
            return each && i > 0 ? format("%.3f", each->geomean) : "";
        });
    if (const auto all = results.summarise())
        print(format("Ratio to %s: geomean %.3f, worst %.3f (%s)\n", results.rivals(), all->geomean,
                     all->worst, all->worst_label));
    if (results.has_faults()) print("Some calls FAILED.\n");
}

}  // namespace pentad::bench
