#include "bench/shapes/tally.hpp"

#include <algorithm>
#include <charconv>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Where the last words of the text begin.
std::size_t start_of_last(int words, std::string_view text) {
    std::size_t start = text.size();
    for (; words > 0; --words) {
        while (start > 0 && is_blank(text[start - 1])) --start;
        while (start > 0 && !is_blank(text[start - 1])) --start;
    }
    return start;
}

std::string plan_in(std::string_view fields) {
    std::string plan;
    for (const std::string& field : split(fields, " #"))
        if (!field.starts_with("batch=") && !field.starts_with("kl=") && !field.starts_with("time="))
            plan += join(plan.empty() ? "" : " ", field);
    return plan;
}

}  // namespace

// `pentad run --report` must keep up with a program that makes nothing but tiny calls, so this makes one
// pass.
std::optional<logged_call> pentad_call(std::string_view line) {
    const std::size_t mark = line.find(" # path=");
    if (mark == std::string_view::npos) return std::nullopt;
    // The program may have left a line of its own unfinished, so the words are counted from the right.
    constexpr int shape_words = 5;
    const std::size_t start = start_of_last(shape_words, line.substr(0, mark));
    logged_call logged{std::string(line.substr(start, mark - start)), 0, line.substr(mark)};
    for (std::string_view rest = logged.fields; !rest.empty();) {
        const std::string_view field = rest.substr(0, rest.find(' ', 1));
        rest.remove_prefix(field.size());
        if (field.starts_with(" batch=") || field.starts_with(" kl=")) logged.call += field;
        if (constexpr std::string_view key = " time="; field.starts_with(key))
            std::from_chars(field.begin() + key.size(), field.end(), logged.seconds);
    }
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
