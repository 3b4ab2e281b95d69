// The lines of a text file, in bounded memory.
#pragma once

#include "bench/files.hpp"

namespace pentad::bench {

class line_reader {
public:
    static constexpr std::size_t longest_line = std::size_t{1} << 20U;

    /// "-" is the standard input.
    explicit line_reader(const std::string& path)
        : path_(path), opened_(path == "-" ? nullptr : std::fopen(path.c_str(), "rb")) {
        if (path != "-" && !opened_) fail();
    }

    /// A line ends at LF, CRLF or a lone CR. One that is too long comes in pieces.
    bool next() {
        std::FILE* file = opened_ ? opened_.get() : stdin;
        if (!is_too_long()) ++number_;
        line_.clear();
        int c = 0;
        while (line_.size() <= longest_line && (c = getc_unlocked(file)) != EOF && c != '\n' && c != '\r')
            line_.push_back(static_cast<char>(c));
        if (c == '\r' && (c = getc_unlocked(file)) != '\n') (void)std::ungetc(c, file);
        if (std::ferror(file) != 0) fail();
        return c != EOF || !line_.empty();
    }

    /// Without a byte-order mark, which joined files have in the middle too.
    std::string_view line() const {
        constexpr std::string_view mark = "\ufeff";
        return std::string_view(line_).substr(line_.starts_with(mark) ? mark.size() : 0);
    }

    bool is_too_long() const { return line_.size() > longest_line; }
    const std::string& path() const { return path_; }
    /// Such as "shapes.txt, line 3".
    std::string place() const { return join(path_, ", line ", number_); }

private:
    [[noreturn]] void fail() const {
        throw input_error(join("cannot read ", path_, ": ", std::strerror(errno)));
    }

    std::string path_;
    open_file opened_;
    std::string line_;
    std::size_t number_ = 0;
};

}  // namespace pentad::bench
