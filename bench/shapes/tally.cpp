#include "bench/shapes/tally.hpp"

#include <algorithm>
#include <charconv>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

/// What follows the key, up to the next space.
std::string_view value_of(std::string_view key, std::string_view fields) {
    const std::size_t at = fields.find(key);
    if (at == std::string_view::npos) return {};
    fields.remove_prefix(at + key.size());
    return fields.substr(0, fields.find(' '));
}

std::string plan_in(std::string_view fields) {
    std::string plan;
    for (const std::string& field : split(fields, " #"))
        if (!field.starts_with("batch=") && !field.starts_with("kl=") && !field.starts_with("time="))
            plan += join(plan.empty() ? "" : " ", field);
    return plan;
}

}  // namespace

std::optional<logged_call> pentad_call(std::string_view line) {
    const std::size_t mark = line.find(" # path=");
    if (mark == std::string_view::npos) return std::nullopt;
    // The program may have left a line of its own unfinished, so the words are counted from the right.
    constexpr int shape_words = 5;
    std::string_view before = line.substr(0, mark);
    for (int word = 0; word < shape_words; ++word) {
        before = before.substr(0, before.find_last_not_of(" \t") + 1);
        before = before.substr(0, before.find_last_of(" \t") + 1);
    }
    logged_call logged{std::string(line.substr(before.size(), mark - before.size())), 0, line.substr(mark)};
    for (const std::string_view option : {" batch=", " kl="})
        if (const std::string_view value = value_of(option, logged.fields); !value.empty())
            logged.call.append(option).append(value);
    const std::string_view microseconds = value_of(" time=", logged.fields);
    std::from_chars(microseconds.begin(), microseconds.end(), logged.seconds);
    logged.seconds *= 1e-6;
    return logged;
}

std::size_t tallies::place_of(const shape& call) {
    const auto [known, is_new] = places_.try_emplace(call.text(), all_.size());
    if (is_new) all_.push_back({call});
    return known->second;
}

void tallies::add(const shape& call) { ++all_[place_of(call)].calls; }

void tallies::add(const logged_call& logged) {
    // A log has millions of lines and few spellings, so each is parsed once.
    auto known = places_.find(logged.call);
    if (known == places_.end())
        known = places_.try_emplace(logged.call, place_of(parse_call(logged.call))).first;
    tally& total = all_[known->second];
    if (total.calls == 0) total.logged_plan = plan_in(logged.fields);
    total.calls += logged.repeats;
    if (logged.seconds > 0) total.logged_seconds += logged.seconds;  // a NaN could not be sorted
}

std::vector<tally> tallies::sorted() const {
    std::vector<std::pair<double, std::size_t>> order;
    for (const tally& each : all_) order.emplace_back(-each.logged_seconds, order.size());
    std::ranges::sort(order);
    std::vector<tally> result;
    for (const auto& each : order) result.push_back(all_[each.second]);
    return result;
}

}  // namespace pentad::bench
