// Reads the rows under a header that names their columns.
#pragma once

#include <optional>

#include "bench/shapes/csv.hpp"
#include "bench/shapes/parse.hpp"

namespace pentad::bench {

class shape_table {
public:
    /// Null unless the line is a header: it has no number, and names a part of a shape. Throws for a faulty
    /// one.
    static std::optional<shape_table> under(std::string_view line);

    /// Whether the row goes on in the next line, as it ends within quotes.
    bool is_unfinished(std::string_view row) const;

    /// Null for a row that holds only a comment.
    std::optional<shape> read(std::string_view row) const;

    std::size_t width() const { return columns_.size(); }
    bool starts_with_remark() const;
    /// The names that mean nothing here, and whose columns are ignored.
    const std::vector<std::string>& unknown_columns() const { return unknown_; }

    /// In the order that a plain line has them.
    enum column {
        routine,
        flags,
        side,
        uplo,
        transa,
        transb,
        diag,
        size,
        m,
        n,
        k,
        ld,
        batch,
        beta,
        kl,
        remark,
        unnamed
    };

private:
    struct split_text : csv_row {
        char separator;
        std::string comment;
    };

    shape_table(const std::vector<std::string>& names, char separator);
    bool has(column wanted) const;
    split_text cells_of(std::string_view row, char separator) const;
    split_text cells_of(std::string_view row) const;
    shape shape_in(const std::vector<std::string>& cells) const;

    std::vector<column> columns_;
    std::vector<std::string> unknown_;
    char separator_;
    std::size_t last_size_ = 0, last_used_ = 0;  // places of columns
    bool is_plain_ = false;                      // the columns are those of a plain line, in its order
    bool is_deepbench_ = false;
};

}  // namespace pentad::bench
