#include "bench/shapes/shape_file.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "bench/files.hpp"

namespace pentad::bench {
namespace {

/// Columns that a header may name, in the order that a plain line has them.
constexpr std::array<std::string_view, 15> shape_columns{
    " routine function op operation type ",
    " flags ",
    " side ",
    " uplo ",
    " trans transa ",
    " transb ",
    " diag ",
    " shape size sizes mxnxk ",
    " m ",
    " n ",
    " k ",
    " ld ",
    " batch ",
    " beta ",
    " id name label layer note notes comment comments remark remarks description "};
constexpr std::size_t m_column = 8;
constexpr std::size_t first_option_column = 11;
constexpr std::size_t remark_column = 14;

/// Commas, semicolons and tabs keep their empty cells, and may be quoted.
std::vector<std::string> cells_of(std::string_view line, char separator) {
    if (separator == ' ') return split(line, " \t");
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char c : line) {
        quoted = quoted != (c == '"');
        if (c == separator && !quoted) cells.emplace_back();
        else if (c != '"') cells.back() += c;
    }
    return cells;
}

class header_row {
public:
    /// Null unless the line is made of names, of which at least one is a known column.
    static std::optional<header_row> of(std::string_view line) {
        const std::vector<std::string> words = words_of(line);
        const auto is_number = [](const std::string& word) { return word.find_first_of("0123456789") == 0; };
        const auto is_column = [](const std::string& word) {
            return word != "n" && column_named(word) < unnamed;
        };
        if (std::ranges::any_of(words, is_number) || std::ranges::none_of(words, is_column))
            return std::nullopt;
        return header_row(line);
    }

    /// The row as a plain line.
    std::string reorder(std::string_view row) const {
        const char separator = separator_of(row);
        std::vector<std::string> cells = cells_of(row, separator);
        while (cells.size() > columns_.size() && words_of(cells.back()).empty()) cells.pop_back();
        // Under a header in the usual order, a row may be typed as freely as under none.
        if (is_plain_ && (separator == ' ' || cells.size() != columns_.size())) return std::string(row);
        if (cells.size() > columns_.size() || (separator == ' ' && cells.size() < columns_.size() - 1))
            throw input_error(
                join("the header has ", columns_.size(), " columns, but this row has ", cells.size()));
        cells.resize(columns_.size());

        std::array<std::string, shape_columns.size()> sorted;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::vector<std::string> words = words_of(cells[i]);
            if (words.empty() || columns_[i] == remark_column) continue;
            if (columns_[i] == unnamed)
                throw input_error(join("'", cells[i], "' is in a column with no name"));
            const std::string name = split(shape_columns[columns_[i]], " ").front();
            if (name.size() == 1 && words.size() > 1) parse_size(cells[i]);
            sorted[columns_[i]] =
                columns_[i] < first_option_column ? cells[i] : join(name, '=', words.front());
        }
        // The sizes that are left would be taken for others.
        const auto& [m, n, k] = std::tie(sorted[m_column], sorted[m_column + 1], sorted[m_column + 2]);
        if (std::ranges::count(columns_, m_column) > 0 && n.empty() != (m.empty() && k.empty()))
            throw input_error("a size is missing");
        if (std::ranges::count(columns_, 0) > 0 && sorted[0].empty())
            throw input_error("the routine is missing");
        std::string line;
        for (const std::string& cell : sorted) line += cell + ' ';
        return line;
    }

private:
    static constexpr std::size_t unnamed = shape_columns.size();

    explicit header_row(std::string_view line) {
        for (const std::string& cell : cells_of(line, separator_of(line))) {
            std::string name;
            for (const std::string& word : words_of(replaced(cell, "_", ""))) name += word;
            const std::size_t column = name.empty() ? unnamed : column_named(name);
            if (column == unnamed && !name.empty())
                throw input_error(join("'", name,
                                       "' is not a known column, such as routine, flags, m, n or k; ",
                                       "call it note to have it ignored"));
            if (column < remark_column && std::ranges::count(columns_, column) > 0)
                throw input_error(join("the header has the column '", name, "' twice"));
            columns_.push_back(column);
        }
        is_plain_ = std::ranges::is_sorted(columns_) && columns_.back() < first_option_column;
    }

    static char separator_of(std::string_view line) {
        for (const char separator : {';', ',', '\t'})
            if (cells_of(line, separator).size() > 1) return separator;
        return ' ';
    }

    static std::size_t column_named(const std::string& name) {
        const auto has_name = [&](std::string_view names) {
            return names.find(' ' + name + ' ') < names.size();
        };
        return std::ranges::find_if(shape_columns, has_name) - shape_columns.begin();
    }

    std::vector<std::size_t> columns_;
    bool is_plain_ = true;
};

class tallies {
public:
    void add(const tally& next) {
        const auto [place, is_new] = places_.try_emplace(next.call.text(), all.size());
        if (is_new) return all.push_back(next);
        ++all[place->second].calls;
        all[place->second].logged_seconds += next.logged_seconds;
    }

    std::vector<tally> all;

private:
    std::unordered_map<std::string, std::size_t> places_;
};

constexpr std::string_view log_mark = " # path=";

tally parse_log_line(std::string_view line, std::size_t mark) {
    // The program may have left a line of its own unfinished.
    constexpr std::size_t shape_words = 5;
    const std::vector<std::string> words = split(line.substr(0, mark), " \t");
    std::string call;
    for (std::size_t i = words.size() - std::min(words.size(), shape_words); i < words.size(); ++i)
        call += words[i] + ' ';
    tally logged;
    for (const std::string& field : split(line.substr(mark), " #")) {
        if (field.starts_with("batch=")) call += field;
        else if (field.starts_with("time="))
            logged.logged_seconds = 1e-6 * std::strtod(&field[field.find('=') + 1], nullptr);
        else logged.logged_plan += join(logged.logged_plan.empty() ? "" : " ", field);
    }
    logged.call = parse_call(call);
    return logged;
}

/// A file is a log if any of its lines is a log's, which only its end can settle.
class list_reader {
public:
    void read(std::string_view line) {
        if (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff"))
            throw input_error("the file is UTF-16; save it as UTF-8");
        if (line.starts_with("\ufeff")) line.remove_prefix(std::strlen("\ufeff"));
        if (line.find('\0') < line.size()) throw input_error("it has a NUL byte, so it is not UTF-8 text");
        const std::string_view content = line.substr(0, line.find('#'));
        for (const char* error : {"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"})
            if (line.substr(content.size()).starts_with(error))
                throw input_error(join(error, " is a spreadsheet's error, not a size or a comment"));
        const bool names_separator = content.size() == std::strlen("sep=;") && content.starts_with("sep=");
        if (names_separator || words_of(content).empty()) return;
        ++lines_;
        if (const std::size_t mark = line.find(log_mark); mark < line.size()) {
            logged_.add(parse_log_line(line, mark));
            --lines_;
        } else if (auto header = header_row::of(content)) {
            header_ = std::move(header);
        } else {
            typed_.add({parse_shape(header_ ? header_->reorder(content) : std::string(content))});
        }
    }

    bool is_log() const { return !logged_.all.empty(); }

    shape_list finish() {
        if (!is_log()) return {std::move(typed_.all)};
        std::ranges::sort(logged_.all, std::greater{}, &tally::logged_seconds);
        return {std::move(logged_.all), lines_};
    }

private:
    tallies typed_, logged_;
    std::optional<header_row> header_;
    index_t lines_ = 0;
};

/// Ends at LF, CRLF or a lone CR.
bool read_line(std::FILE* file, std::string& line) {
    line.clear();
    int c = 0;
    while ((c = getc_unlocked(file)) != EOF && c != '\n' && c != '\r') line += static_cast<char>(c);
    if (c == '\r' && (c = getc_unlocked(file)) != '\n') (void)std::ungetc(c, file);
    return c != EOF || !line.empty();
}

}  // namespace

shape_list read_shape_file(const std::string& path) {
    const open_file opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
    std::FILE* file = path == "-" ? stdin : opened.get();
    list_reader reader;
    std::string first_error;
    std::string line;
    for (index_t number = 1; file != nullptr && read_line(file, line); ++number) {
        try {
            reader.read(line);
        } catch (const input_error& error) {
            if (first_error.empty()) first_error = join(path, ", line ", number, ": ", error.what());
        }
    }
    if (file == nullptr || std::ferror(file) != 0)
        throw input_error(join("cannot read ", path, ": ", std::strerror(errno)));
    if (!first_error.empty() && !reader.is_log()) throw input_error(first_error);
    return reader.finish();
}

}  // namespace pentad::bench
