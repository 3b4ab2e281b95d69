#include "bench/shapes/shape_file.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "bench/shapes/line_reader.hpp"
#include "bench/shapes/mkl.hpp"
#include "bench/shapes/onednn.hpp"
#include "bench/shapes/shape_table.hpp"

namespace pentad::bench {
namespace {

/// Things of one kind that were left out. The user is told of the first, and how many more there are.
class omissions {
public:
    void add(const std::string& place, std::string_view cause) {
        if (count_++ == 0) first_ = join(place, ": ", cause);
    }

    void tell(std::vector<std::string>& notes) const {
        if (count_ > 0) notes.push_back(count_ > 1 ? join(first_, " (and ", count_ - 1, " more)") : first_);
    }

private:
    std::string first_;
    index_t count_ = 0;
};

std::string_view trimmed(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return line.substr(0, line.find_last_not_of(" \t") + 1);
}

class log_reader {
public:
    void read(const line_reader& file) {
        const std::string_view line = trimmed(file.line());
        if (line.empty() || (line.starts_with('#') && !is_log_)) return;
        ++lines_;
        try {
            if (const auto call = pentad_call(line)) {
                if (line.starts_with('#')) return;
                own_.add(*call);
                ++own_lines_;
                is_log_ = true;
                return;
            }
            // A list may say in a comment where a shape is from.
            const std::string_view content = is_log_ ? line : line.substr(0, line.find('#'));
            const bool is_mkl = is_mkl_record(content);
            if (!is_mkl && !is_onednn_record(content)) return;
            is_log_ = true;
            const std::vector<logged_call> calls = is_mkl ? mkl_calls(content) : onednn_calls(content);
            for (const logged_call& call : calls) peers_.add(call);
            if (!calls.empty()) ++peer_lines_;
        } catch (const input_error& error) {
            if (is_log_) unread_.add(file.place(), join("skipped a call: ", error.what()));
        }
    }

    bool is_log() const { return is_log_; }

    shape_list finish(const std::string& path) const {
        // Pentad may have handed its calls to the library that logs them again.
        shape_list list{(own_.empty() ? peers_ : own_).sorted(), {}};
        const index_t others = lines_ - (own_.empty() ? peer_lines_ : own_lines_);
        if (others > 0) list.notes.push_back(join(path, " is a log; skipped its other lines: ", others));
        unread_.tell(list.notes);
        return list;
    }

private:
    tallies own_, peers_;
    omissions unread_;
    index_t lines_ = 0, own_lines_ = 0, peer_lines_ = 0;
    bool is_log_ = false;
};

/// A line with no shape in it: the separator that Excel names, a Markdown fence or rule, or a list's bracket.
bool is_decoration(std::string_view line) {
    if (line.starts_with("sep=") && line.size() <= std::strlen("sep=;")) return true;
    return line.starts_with("```") || line.find_first_not_of("-=|:+[]{}; ") == std::string_view::npos;
}

/// What the brackets hold, if the line is a tuple as DeepBench's C++ or a Python list has it.
std::string_view without_brackets(std::string_view line) {
    const std::size_t open = line.find_first_of("([{");
    const std::size_t close = line.find_first_of(")]}");
    if (close == std::string_view::npos || (open != 0 && !line.substr(0, open).ends_with("make_tuple")))
        return line;
    const std::string_view rest = line.substr(close, line.find("//", close) - close);
    return std::ranges::any_of(rest, is_digit) ? line : line.substr(open + 1, close - open - 1);
}

std::string too_long(const line_reader& file) {
    return join(file.place(), ": it is longer than ", line_reader::longest_line >> 20U,
                " MiB, the limit for a line");
}

class list_reader {
public:
    void read(const line_reader& file) {
        if (!first_error_.empty() && !may_be_title()) return;
        try {
            read_line(file);
        } catch (const input_error& error) {
            if (first_error_.empty()) first_error_ = join(file.place(), ": ", error.what());
            if (may_be_title()) titles_.add(file.place(), "skipped a line above the header");
        }
    }

    shape_list finish() {
        if (!first_error_.empty()) throw input_error(first_error_);
        if (!open_row_.empty()) throw input_error(open_row_place_ + ": a quote is never closed");
        shape_list list{shapes_.sorted(), {}};
        for (const omissions* each : {&titles_, &columns_, &numbered_rows_, &problems_})
            each->tell(list.notes);
        return list;
    }

private:
    /// What comes before every shape and header is a title, if a header follows. One word such as Sizes is
    /// both.
    bool may_be_title() const { return shapes_.empty() && (!table_ || table_->width() == 1); }

    void read_line(const line_reader& file) {
        const std::string_view line = trimmed(file.line());
        if (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff"))
            throw input_error("the file is UTF-16; save it as UTF-8");
        if (line.find('\0') < line.size()) throw input_error("it has a NUL byte, so it is not UTF-8 text");
        if (!open_row_.empty()) return read_row(file);
        if (line.starts_with('#')) return read_comment(file, line);
        if (is_decoration(line)) return;
        try {
            if (table_) read_row(file);
            else if (!open_word_.empty() || benchdnn_options::recognises(line)) read_benchdnn(file);
            else read_plain(line);
        } catch (const input_error&) {
            if (!read_header(file)) throw;
        }
    }

    void read_comment(const line_reader& file, std::string_view line) {
        refuse_spreadsheet_error(line);
        // A spreadsheet may head a column of row numbers with a #, and does not quote a name such as #1.
        if (line.starts_with("#,") || line.starts_with("#;")) read_header(file);
        else if (table_ && table_->starts_with_remark() && line.size() > 1 && is_digit(line[1]))
            numbered_rows_.add(file.place(), "took it for a comment; if it is a row, put its name in quotes");
    }

    bool read_header(const line_reader& file) {
        std::optional<shape_table> table = shape_table::under(file.line());
        if (!table) return false;
        if (may_be_title()) first_error_.clear();
        table_ = std::move(table);
        for (const std::string& name : table_->unknown_columns())
            columns_.add(file.place(), "ignored the unknown column " + in_quotes(name));
        return true;
    }

    void read_plain(std::string_view line) {
        if (line.starts_with("//") || line.starts_with("std::vector<")) return;  // around DeepBench's list
        const std::string_view content = line.substr(0, line.find('#'));
        refuse_spreadsheet_error(line.substr(content.size()));
        if (!words_of(content).empty()) shapes_.add(parse_shape(without_brackets(content)));
    }

    void read_row(const line_reader& file) {
        constexpr int most_lines = 100;
        if (open_row_.empty()) open_row_place_ = file.place();
        const std::string row = std::exchange(open_row_, "").append(file.line());
        if (!table_->is_unfinished(row)) {
            if (const auto call = table_->read(row)) shapes_.add(*call);
        } else if (std::ranges::count(row, '\n') + 1 < most_lines && row.size() < line_reader::longest_line) {
            open_row_ = row + '\n';
        } else {
            first_error_ =
                join(open_row_place_, ": a quote is not closed within ", most_lines, " lines or 1 MiB");
        }
    }

    void read_benchdnn(const line_reader& file) {
        const std::vector<std::string> pieces = split(file.line(), " \t");
        for (const std::string& piece : pieces) {
            if (piece.starts_with('#')) break;
            if (piece == "\\" || piece.ends_with("benchdnn")) continue;
            const bool is_continued = &piece != &pieces.back() && *std::next(&piece) == "\\";
            const std::string word = std::exchange(open_word_, "") + piece;
            if (word.ends_with('\\')) open_word_ = word.substr(0, word.size() - 1);
            else if (word.ends_with(',') && is_continued) open_word_ = word;
            else if (word.starts_with("--batch=")) include(file, word.substr(word.find('=') + 1));
            else if (word.starts_with("--")) benchdnn_.set(word);
            else read_problem(file, word);
        }
    }

    void read_problem(const line_reader& file, const std::string& problem) {
        std::string omitted;
        for (const std::string& call : benchdnn_.calls_for(problem, omitted))
            if (const shape parsed = parse_call(call); !parsed.is_empty()) shapes_.add(parsed);
        if (!omitted.empty()) problems_.add(file.place(), "skipped a problem: " + omitted);
    }

    /// The name is relative to the file that has it.
    void include(const line_reader& from, const std::string& name) {
        constexpr int deepest = 8;
        if (depth_ == deepest)
            throw input_error(join("--batch files are nested more than ", deepest, " deep"));
        const std::string folder = from.path().substr(0, from.path().rfind('/') + 1);
        if (name.size() > PATH_MAX) throw input_error(in_quotes(name) + " is too long for a file's name");
        line_reader file(name.starts_with('/') ? name : (folder.empty() ? "./" : folder) + name);
        for (++depth_; first_error_.empty() && file.next();) {
            if (file.is_too_long()) first_error_ = too_long(file);
            else read(file);
        }
        --depth_;
    }

    tallies shapes_;
    std::string first_error_;
    omissions titles_, columns_, numbered_rows_, problems_;

    std::optional<shape_table> table_;
    std::string open_row_, open_row_place_;  // the lines so far of a row that has a line break in a cell

    benchdnn_options benchdnn_;
    std::string open_word_;  // the start of one that a backslash continues
    int depth_ = 0;
};

}  // namespace

shape_list read_shape_file(const std::string& path) {
    line_reader file(path);
    log_reader log;
    list_reader list;
    while (file.next()) {
        // In a log, a line that long is the program's own.
        if (file.is_too_long() && !log.is_log()) throw input_error(too_long(file));
        log.read(file);
        if (!log.is_log()) list.read(file);
    }
    return log.is_log() ? log.finish(path) : list.finish();
}

}  // namespace pentad::bench
