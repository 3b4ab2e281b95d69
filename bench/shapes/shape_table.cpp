#include "bench/shapes/shape_table.hpp"

#include <algorithm>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

using column = shape_table::column;
using enum shape_table::column;

/// What a header may call each column, in their order.
constexpr std::array<std::string_view, unnamed> column_names{
    " routine function op operation type ",
    " flags ",
    " side ",
    " uplo ",
    " trans transa ta at atranspose ",
    " transb tb bt btranspose ",
    " diag ",
    " shape size sizes mxnxk ",
    " m ",
    " n ",
    " k ",
    " ld ",
    " batch batchcount ",
    " beta ",
    " kl ",
    " id name label layer note notes comment comments remark remarks description "};

bool is_among(const std::string& word, std::string_view words) {
    return words.find(' ' + word + ' ') < words.size();
}

bool is_blank(std::string_view cell) { return words_of(cell).empty(); }

/// "Trans_A" is transa, and "M (rows)" is m.
std::string name_in(std::string_view cell) {
    std::string name;
    for (const std::string& word : words_of(cell.substr(0, cell.find_first_of("([", 1)))) name += word;
    std::erase_if(name, [](char c) { return c == '_' || c == '#'; });
    return name;
}

column column_named(const std::string& name) {
    int place = 0;
    while (place < unnamed && !is_among(name, column_names[place])) ++place;
    return static_cast<column>(place);
}

/// To ignore such a column would be to time another call than the row means.
bool may_change_the_call(const std::string& name) {
    for (const char* part : {"batch", "trans", "type", "precision", "layout", "order", "major", "stride"})
        if (name.find(part) != std::string::npos) return true;
    return is_among(name, " dt lda ldb ldc ku inc incx incy ");
}

/// The cell as one number. A row that spaces split may still have a comma after each.
std::string number_in(const std::string& cell) {
    const std::vector<std::string> words = words_of(cell);
    return join(parse_size(words.size() == 1 && cell.front() != ',' ? words.front() : cell));
}

std::string transposition_in(const std::string& cell) {
    const std::vector<std::string> words = words_of(cell);
    if (words.size() == 1 && is_among(words.front(), " true yes 1 ")) return "T";
    return words.size() == 1 && is_among(words.front(), " false no 0 ") ? "N" : cell;
}

/// Fills in the sizes that a routine of level 1 or 2 has no use for, so that none is taken for another. A
/// length may stand under n, as the BLAS has it, but a 1 there is a log's, whose length was under m.
void complete_sizes(const shape& call, bool has_m, std::string& rows, std::string& cols,
                    std::string& diagonals) {
    if (rows.empty() && !call.is_general() && (call.level() == 2 || cols != "1" || !has_m))
        std::swap(rows, cols);
    if (cols.empty() && !call.is_general()) cols = call.level() == 1 ? "1" : rows;
    if (diagonals.empty() && !call.is_band()) diagonals = "0";
    if (rows.empty() || cols.empty() || diagonals.empty()) throw input_error("a size is missing");
}

/// The row with a quote in place of everything that is quoted.
std::string with_quotes_masked(std::string_view row) {
    std::string masked(row);
    bool is_quoted = false;
    for (char& c : masked) {
        if (c == '"') is_quoted = !is_quoted;
        if (is_quoted) c = '"';
    }
    return masked;
}

/// To libcsv, a comment after a closing quote would be more of that cell.
std::string_view without_comment_after_quote(std::string_view row) {
    const std::string masked = with_quotes_masked(row);
    for (std::size_t mark = 0; (mark = masked.find('#', mark + 1)) < masked.size();) {
        const std::size_t before = masked.find_last_not_of(' ', mark - 1);
        if (before < mark && masked[before] == '"') return row.substr(0, mark);
    }
    return row;
}

}  // namespace

std::optional<shape_table> shape_table::under(std::string_view line) {
    const auto is_number = [](const std::string& word) { return is_digit(word.front()); };
    // A # starts a comment, unless it is in the name of an early column, as in "layer #".
    for (const std::string_view text : {line.substr(0, line.find('#')), line}) {
        if (std::ranges::any_of(split(text, "\" ,;\t|"), is_number)) break;
        if (is_blank(text)) continue;
        for (const char separator : {';', ',', '\t', '|', ' '}) {
            std::vector<std::string> names = split_row(text, separator).cells;
            for (std::string& name : names) name = name_in(name);
            // An N may as well be a flag, and "at" a word of a title.
            const bool names_a_part = std::ranges::any_of(names, [](const std::string& name) {
                return !is_among(name, " n at ") && column_named(name) < remark;
            });
            if (names_a_part && (names.size() > 1 || separator == ' ')) return shape_table(names, separator);
        }
    }
    return std::nullopt;
}

shape_table::shape_table(const std::vector<std::string>& names, char separator) : separator_(separator) {
    for (const std::string& name : names) {
        column meaning = column_named(name);
        if (meaning < remark && has(meaning))
            throw input_error(join("the header has the column '", name, "' twice"));
        if (meaning == unnamed && !name.empty()) unknown_.push_back(name);
        // pandas and R number the rows in a first column with no name.
        if (meaning == unnamed && (!name.empty() || columns_.empty())) meaning = remark;
        if (meaning >= size && meaning <= k) last_size_ = columns_.size();
        if (meaning < remark) last_used_ = columns_.size();
        is_deepbench_ = is_deepbench_ || is_among(name, " at atranspose ");
        columns_.push_back(meaning);
    }
    const bool has_every_size = (has(m) && has(n) && has(k)) || (has(size) && separator != ' ');
    for (const std::string& name : unknown_)
        if (!has_every_size || may_change_the_call(name))
            throw input_error(join(in_quotes(name),
                                   " is not a known column, such as routine, flags, m, n or k; ",
                                   "call it note to have it ignored"));
    is_plain_ = std::ranges::is_sorted(columns_) && columns_.back() <= k;
}

bool shape_table::has(column wanted) const { return std::ranges::count(columns_, wanted) > 0; }

bool shape_table::starts_with_remark() const { return columns_.front() == remark; }

shape_table::split_text shape_table::cells_of(std::string_view row, char separator) const {
    split_text result{split_row(without_comment_after_quote(row), separator), separator, {}};
    std::vector<std::string>& cells = result.cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::size_t mark = cells[i].find('#');
        // Spreadsheets do not quote a #, so it is text wherever a comment would hide a part of the shape.
        if (mark == std::string::npos || (i < last_used_ && columns_[i] == remark)) continue;
        if (i <= last_used_) result.comment = cells[i].substr(mark);
        cells[i].resize(mark);
        cells.resize(cells[i].empty() && separator == ' ' ? i : i + 1);
        result.is_open = false;
    }
    while (cells.size() > width() && is_blank(cells.back())) cells.pop_back();
    return result;
}

/// The header's separator holds, except in a row that lacks it, as one that was added by hand may.
shape_table::split_text shape_table::cells_of(std::string_view row) const {
    const auto fits = [&](const split_text& each) {
        return each.cells.size() > std::max<std::size_t>(last_size_, 1) &&
               (each.cells.size() <= width() || (each.separator == separator_ && separator_ != ' '));
    };
    split_text best = cells_of(row, separator_);
    // Any row may have spaces in it, so they come last even under a header of spaces.
    if (best.is_open || (fits(best) && separator_ != ' ')) return best;
    const std::string masked = with_quotes_masked(row);
    for (const char separator : {';', ',', '\t', ' '}) {
        if (masked.find(separator) == std::string::npos) continue;
        const split_text other = cells_of(row, separator);
        if (other.is_open) continue;
        if (fits(other)) return other;
        if (best.cells.size() < 2 && other.cells.size() > 1) best = other;
    }
    return best;
}

bool shape_table::is_unfinished(std::string_view row) const {
    return row.find('"') < row.size() && cells_of(row).is_open;
}

std::optional<shape> shape_table::read(std::string_view row) const {
    split_text text = cells_of(row);
    std::vector<std::string>& cells = text.cells;
    refuse_spreadsheet_error(text.comment);
    const auto filled = std::ranges::count_if(cells, [](const std::string& cell) { return !is_blank(cell); });
    if (filled == 0 || (filled == 1 && cells.front().starts_with('#'))) return std::nullopt;

    // Under a header in the usual order, a row may be typed as freely as under none.
    const bool is_short = cells.size() < width() && filled == std::ssize(cells);
    if (is_plain_ && !is_deepbench_ && (text.separator == ' ' || is_short || cells.size() > width()))
        return parse_shape(row.substr(0, row.find('#')));
    if (cells.size() > width() || (text.separator == ' ' && cells.size() + 1 < width()))
        throw input_error(join("the header has ", width(), " columns, but this row has ", cells.size()));
    cells.resize(width());
    return shape_in(cells);
}

shape shape_table::shape_in(const std::vector<std::string>& cells) const {
    if (starts_with_remark() && is_among(name_in(cells.front()), " total totals subtotal grandtotal "))
        throw input_error("this seems to be a row of totals; delete it, or give it another name");
    std::array<std::string, remark> parts;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const column meaning = columns_[i];
        if (meaning == remark || is_blank(cells[i])) continue;
        if (meaning == unnamed) throw input_error(in_quotes(cells[i]) + " is in a column with no name");
        if (meaning >= ld) parts[meaning] = join(split(column_names[meaning], " ").front(), '=');
        if (meaning >= m) parts[meaning] += number_in(cells[i]);
        else parts[meaning] = meaning == transa || meaning == transb ? transposition_in(cells[i]) : cells[i];
    }
    const std::vector<std::string> name = words_of(parts[routine]);
    if (shape call;
        parts[size].empty() && !name.empty() && set_routine(call, name.front()) && call.level() < 3)
        complete_sizes(call, has(m), parts[m], parts[n], parts[k]);
    const auto lacks = [&](column wanted) { return has(wanted) && parts[wanted].empty(); };
    const int missing = parts[size].empty() ? lacks(m) + lacks(n) + lacks(k) : 0;
    if (missing > 1 || (missing == 1 && lacks(n))) throw input_error("a size is missing");
    if (lacks(routine)) throw input_error("the routine is missing");
    if (is_deepbench_ && !has(routine)) parts[routine] = "sgemm";

    std::string line;
    for (const std::string& part : parts) line += part + ' ';
    shape call = parse_shape(line);
    // The sizes that are left must not be taken for others.
    if (missing == 1 && !(lacks(m) ? call.updates_triangle() : call.is_sided()))
        throw input_error("a size is missing");
    return call;
}

}  // namespace pentad::bench
