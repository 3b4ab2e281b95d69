#include "config/blocksize_text.hpp"

#include <array>
#include <utility>

#include "config/registry.hpp"
#include "config/text.hpp"

namespace pentad::detail {
namespace {

using blocksize_setter = config (*)(config, blocksizes) noexcept;

template <class... T>
constexpr std::array<std::pair<std::string_view, blocksize_setter>, sizeof...(T)> setters_for{
    {{type_label<T>, &with_blocksizes<T>}...}};

constexpr auto types = setters_for<float, double, cfloat, cdouble, bfloat16, int8>;

constexpr std::array<std::pair<std::string_view, index_t blocksizes::*>, 3> fields{
    {{"mc", &blocksizes::mc}, {"kc", &blocksizes::kc}, {"nc", &blocksizes::nc}}};

[[noreturn]] void reject(std::string_view expected, std::string_view found) {
    throw config_error(config_error::cause::invalid_value,
                       "expected " + std::string(expected) + " but found " +
                           (found.empty() ? "nothing" : "\"" + std::string(found) + "\"") +
                           "; blocksizes look like \"d:mc=96,kc=384,nc=4080 s:kc=512\"");
}

template <class Table>
auto look_up(const Table& table, std::string_view word, std::string_view expected) {
    for (const auto& [name, value] : table) {
        if (equals_ignoring_case(name, word)) return value;
    }
    reject(expected, word);
}

void skip(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n,;:="));
    text = trimmed(text.substr(word.size()));
    return word;
}

bool take_sign(std::string_view& text, char sign) {
    if (!text.starts_with(sign)) return false;
    text = trimmed(text.substr(1));
    return true;
}

}  // namespace

config with_blocksizes(config base, std::string_view text) {
    constexpr std::string_view separators = " \t\r\n,;";
    blocksize_setter set = nullptr;
    for (skip(text, separators); !text.empty(); skip(text, separators)) {
        std::string_view word = take_word(text);
        if (set == nullptr || text.starts_with(':')) {
            set = look_up(types, word, "a type (s, d, c, z, bf16 or i8)");
            if (!take_sign(text, ':')) reject("\":\"", text);
            word = take_word(text);
        }
        const auto field = look_up(fields, word, "mc, kc or nc");
        if (!take_sign(text, '=')) reject("\"=\"", text);
        word = take_word(text);
        const std::optional<int> size = positive_number(word);
        if (!size) reject("a positive whole number", word);
        blocksizes wanted;
        wanted.*field = *size;
        base = set(base, wanted);
    }
    return base;
}

std::string blocksizes_text(std::string_view label, const blocksizes& blocks) {
    std::string text;
    for (const auto& [name, field] : fields) {
        if (blocks.*field <= 0) continue;
        text.append(text.empty() ? std::string(label) + ":" : ",");
        text.append(name).append("=").append(std::to_string(blocks.*field));
    }
    return text;
}

}  // namespace pentad::detail
