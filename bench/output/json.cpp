#include "bench/output/json.hpp"

// Only this file includes nlohmann-json, which is slow to compile.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include <pentad/context.hpp>

#include "bench/output/output.hpp"
#include "config/cpu.hpp"

namespace pentad::bench {

struct json::node {
    nlohmann::ordered_json value;
};

json::json(node whole) : node_(std::make_shared<node>(std::move(whole))) {}
json::json() : json(node{}) {}
json::json(bool value) : json(node{value}) {}
json::json(std::int64_t value) : json(node{value}) {}
json::json(double value) : json(node{std::strtod(format("%.6g", value).c_str(), nullptr)}) {}
json::json(const std::string& value) : json(node{value}) {}

json json::array(const std::vector<json>& items) {
    node list{nlohmann::ordered_json::array()};
    for (const json& item : items) list.value.push_back(item.node_->value);
    return json(std::move(list));
}

json json::object(const members& all) {
    node map{nlohmann::ordered_json::object()};
    for (const auto& [key, item] : all) map.value[key] = item.node_->value;
    return json(std::move(map));
}

std::string json::text() const {
    return node_->value.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::string valid_utf8(const std::string& bytes) {
    return nlohmann::ordered_json::parse(json(bytes).text()).get<std::string>();
}

namespace {

json json_of(const std::optional<summary>& ratios) {
    if (!ratios) return {};
    return json::object(
        {{"geomean", ratios->geomean}, {"worst", ratios->worst}, {"worst_label", ratios->worst_label}});
}

json json_of(const cell& result, double flops) {
    if (!result.fault.empty()) return json::object({{"error", result.fault}});
    if (!result.is_timed()) return {};
    return json::object({{"gflops", result.rate()}, {"seconds", 1e-9 * flops / result.rate()}});
}

}  // namespace

std::string to_json(const table& results) {
    std::vector<json> columns;
    for (std::size_t i = 0; i < results.columns.size(); ++i)
        columns.push_back(json::object({{"name", results.columns[i].name},
                                        {"total_seconds", results.total_seconds(i)},
                                        {"ratio", i > 0 ? json_of(results.summarise(i)) : json()}}));
    std::vector<json> rows;
    for (const row& line : results.rows) {
        json::members cells;
        for (std::size_t i = 0; i < line.cells.size(); ++i)
            cells.emplace_back(results.columns[i].name, json_of(line.cells[i], line.flops));
        rows.push_back(json::object({{"label", line.label},
                                     {"calls", line.calls},
                                     {"threads", line.threads > 0 ? line.threads : results.threads},
                                     {"plan", line.plan},
                                     {"ratio", results.ratio(line)},
                                     {"results", json::object(cells)}}));
    }
    const json all = json::object({{"title", results.title},
                                   {"version", version()},
                                   {"cpu", detail::cpu_name()},
                                   {"threads", results.threads},
                                   {"columns", columns},
                                   {"rows", rows},
                                   {"ratio", json_of(results.summarise())},
                                   {"ratio_to", results.rivals()},
                                   {"ok", !results.has_faults()}});
    return all.text() + '\n';
}

}  // namespace pentad::bench
