// Writes JSON.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "bench/text.hpp"

namespace pentad::bench {

/// A value, held as its text. By default it is null.
class json {
public:
    json() = default;
    json(bool value) : text_(value ? "true" : "false") {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    json(Number value) {
        if constexpr (std::is_integral_v<Number>) text_ = join(value);
        else if (std::isfinite(value)) text_ = format("%.6g", value);
    }
    json(const char* value) : json(std::string(value)) {}
    json(const std::string& value) : text_("\"") {
        for (const char c : value) {
            if (c == '"' || c == '\\') text_ += '\\';
            text_ += static_cast<unsigned char>(c) < ' ' ? format("\\u%04x", c) : join(c);
        }
        text_ += '"';
    }
    template <class T>
    json(const std::optional<T>& value) : json(value ? json(*value) : json()) {}
    template <class T>
    json(const std::vector<T>& values)
        : json(enclose('[', values, ']', [](const json& x) { return x.text_; })) {}

    using members = std::vector<std::pair<std::string, json>>;
    static json object(const members& all) {
        return enclose('{', all, '}',
                       [](const auto& x) { return join(json(x.first).text_, ": ", x.second.text_); });
    }

    const std::string& text() const { return text_; }

private:
    /// On one line if that is short.
    template <class Items, class Text>
    static json enclose(char open, const Items& items, char close, const Text& text_of) {
        constexpr std::size_t short_line = 90;
        std::string lines;
        for (const auto& item : items) lines += (lines.empty() ? "" : ",\n") + text_of(item);
        json result;
        result.text_ = lines.size() < short_line
                           ? join(open, replaced(lines, "\n", " "), close)
                           : join(open, replaced('\n' + lines, "\n", "\n  "), '\n', close);
        return result;
    }

    std::string text_ = "null";
};

}  // namespace pentad::bench
