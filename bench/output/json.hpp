// Writes JSON through nlohmann-json, without showing its headers to those who include this one.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "bench/text.hpp"

namespace pentad::bench {

/// A value that does not change. By default it is null.
class json {
public:
    json();
    json(bool value);
    json(std::int64_t value);
    template <std::integral Integer>
    json(Integer value) : json(static_cast<std::int64_t>(value)) {}
    /// To six digits, and null unless it is finite.
    json(double value);
    json(const std::string& value);
    json(const char* value) : json(std::string(value)) {}
    template <class T>
    json(const std::optional<T>& value) : json(value ? json(*value) : json()) {}
    template <class T>
    json(const std::vector<T>& values) : json(array(std::vector<json>(values.begin(), values.end()))) {}

    using members = std::vector<std::pair<std::string, json>>;
    static json object(const members& all);

    std::string text() const;

private:
    struct node;
    explicit json(node whole);
    static json array(const std::vector<json>& items);

    std::shared_ptr<const node> node_;
};

/// With U+FFFD for whatever is not UTF-8, as in the strings of json::text.
std::string valid_utf8(const std::string& bytes);

}  // namespace pentad::bench
