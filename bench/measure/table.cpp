#include "bench/measure/table.hpp"

#include <cmath>

#include "bench/measure/timing.hpp"

namespace pentad::bench {

double cell::rate() const { return std::ranges::max(rates); }

std::optional<double> row::ratio(std::size_t of, std::size_t to) const {
    if (!cells[of].is_timed() || !cells[to].is_timed()) return std::nullopt;
    std::vector<double> ratios = cells[of].rates;
    for (std::size_t round = 0; round < ratios.size(); ++round) ratios[round] /= cells[to].rates[round];
    return median(ratios);
}

std::optional<double> table::ratio(const row& of, std::optional<std::size_t> to) const {
    if (to) return of.ratio(0, *to);
    std::optional<double> least;
    for (std::size_t rival = 1; rival < columns.size(); ++rival)
        if (const auto each = of.ratio(0, rival); each && columns[rival].is_rival)
            least = std::min(*each, least.value_or(*each));
    return least;
}

std::optional<summary> table::summarise(std::optional<std::size_t> to) const {
    summary result{.geomean = 0, .worst = HUGE_VAL, .worst_label = {}};
    double sum_of_logs = 0;
    int count = 0;
    for (const row& each : rows) {
        const auto value = ratio(each, to);
        if (!value) continue;
        sum_of_logs += std::log(*value);
        ++count;
        if (*value >= result.worst) continue;
        result.worst = *value;
        result.worst_label = each.label;
    }
    if (count == 0) return std::nullopt;
    result.geomean = std::exp(sum_of_logs / count);
    return result;
}

std::optional<double> table::total_seconds(std::size_t of) const {
    double total = 0;
    for (const row& each : rows) {
        if (!each.cells[of].is_timed()) return std::nullopt;
        total += 1e-9 * each.flops * each.calls / each.cells[of].rate();
    }
    return total;
}

std::string table::rivals() const {
    std::string names;
    int count = 0;
    for (std::size_t i = 1; i < columns.size(); ++i)
        if (columns[i].is_rival && summarise(i)) names += (count++ > 0 ? ", " : "") + columns[i].name;
    return count > 1 ? "the fastest of " + names : names;
}

bool table::has_faults() const {
    return std::ranges::any_of(rows, [](const row& each) {
        return std::ranges::any_of(each.cells, [](const cell& result) { return !result.fault.empty(); });
    });
}

}  // namespace pentad::bench
