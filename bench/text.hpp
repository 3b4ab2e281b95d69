// Builds strings without iostreams.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>

namespace pentad::bench {

/// As printf, but it returns the text, and takes a std::string for "%s".
template <class... Values>
std::string format(const char* pattern, const Values&... values) {
    const auto plain = []<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::string>) return value.c_str();
        else return value;
    };
    std::string text(static_cast<std::size_t>(std::snprintf(nullptr, 0, pattern, plain(values)...)), '\0');
    (void)std::snprintf(text.data(), text.size() + 1, pattern, plain(values)...);
    return text;
}

/// Strings, characters and integers, one after another.
template <class... Parts>
std::string join(const Parts&... parts) {
    std::string text;
    const auto append = [&]<class Part>(const Part& part) {
        if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) text += std::to_string(part);
        else text += part;
    };
    (append(parts), ...);
    return text;
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = 0; (at = text.find(from)) < text.size(); text.remove_prefix(at + from.size()))
        result.append(text.substr(0, at)).append(to);
    return result.append(text);
}

/// Flushes, so that progress shows through a pipe and a forked child inherits no pending output.
inline void print(const std::string& text, std::FILE* to = stdout) {
    (void)std::fputs(text.c_str(), to);
    (void)std::fflush(to);
}

}  // namespace pentad::bench
