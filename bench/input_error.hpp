#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace pentad::bench {

/// Something that the user gave is unusable. The message names it and says why.
struct input_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The user's text as a message shows it: short, and with nothing that would steer a terminal.
inline std::string excerpt(std::string_view text) {
    std::size_t length = 80;
    const auto continues_character = [](unsigned char byte) { return (byte & 0xC0U) == 0x80; };
    while (length > 0 && length < text.size() && continues_character(text[length])) --length;
    std::string shown(text.substr(0, length));
    for (char& c : shown)
        if (static_cast<unsigned char>(c) < ' ') c = ' ';
    return length < text.size() ? shown + "..." : shown;
}

inline std::string in_quotes(std::string_view text) { return '\'' + excerpt(text) + '\''; }

}  // namespace pentad::bench
