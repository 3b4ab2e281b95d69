// Reads words and numbers as people type them, whatever the locale. Nothing here allocates.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pentad::detail {

inline constexpr std::string_view blanks = " \t\r\n";

constexpr std::string_view trimmed(std::string_view text) noexcept {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text.remove_suffix(text.size() - (text.find_last_not_of(blanks) + 1));
    return text;
}

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) noexcept {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::equal(a, b, {}, lower, lower);
}

/// Removes the first field from `text`, with the separator after it, and returns the field.
constexpr std::string_view take_field(std::string_view& text, std::string_view separators) noexcept {
    const std::string_view field = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
}

/// A whole number above zero, with any blanks around it. One that is too large becomes INT32_MAX.
constexpr std::optional<int> positive_number(std::string_view text) noexcept {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    std::int64_t value = 0;
    for (const char digit : text) {
        if (digit < '0' || digit > '9') return std::nullopt;
        value = std::min<std::int64_t>(value * 10 + (digit - '0'), INT32_MAX);
    }
    if (value == 0) return std::nullopt;
    return static_cast<int>(value);
}

}  // namespace pentad::detail
