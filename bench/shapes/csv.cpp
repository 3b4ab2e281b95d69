#include "bench/shapes/csv.hpp"

#include <csv.h>

#include <optional>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

/// Null if the text breaks the rules that the options ask for.
std::optional<csv_row> parse(const std::string& text, char separator, unsigned char options,
                             char quote = '"') {
    struct progress {
        csv_row row;
        bool keeps_empty_cells;
    } result{{}, separator != ' '};
    const auto end_cell = [](void* cell, std::size_t length, void* state) {
        progress& so_far = *static_cast<progress*>(state);
        if (cell != nullptr) so_far.row.cells.emplace_back(static_cast<const char*>(cell), length);
        else if (so_far.keeps_empty_cells) so_far.row.cells.emplace_back();
    };
    const auto end_row = [](int, void* state) { static_cast<progress*>(state)->row.is_open = false; };

    csv_parser parser = {};
    csv_init(&parser, options | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, separator);
    csv_set_quote(&parser, quote);
    csv_set_blk_size(&parser, text.size());
    const std::size_t taken = csv_parse(&parser, text.data(), text.size(), end_cell, end_row, &result);
    csv_free(&parser);
    return taken == text.size() ? std::optional(result.row) : std::nullopt;
}

}  // namespace

csv_row split_row(std::string_view text, char separator) {
    const std::string line = join(separator == ' ' ? replaced(text, "\t", " ") : std::string(text), '\n');
    if (const auto row = parse(line, separator, CSV_STRICT)) return *row;
    // A quote that was typed by hand, as in 5" or "big" layer, must not swallow the rows that follow.
    if (const auto row = parse(line, separator, 0); row && !row->is_open) return *row;
    return parse(line, separator, 0, '\0').value_or(csv_row{});
}

}  // namespace pentad::bench
