// The results of a comparison.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pentad/types.hpp>

namespace pentad::bench {

struct column {
    std::string name;
    bool is_rival = true;  // counts toward the best that the first column is compared with
};

struct cell {
    std::vector<double> rates = {};  // GFLOP/s in each round; none if the library lacks the routine
    std::string fault = {};          // a wrong result or a crash

    bool is_timed() const { return !rates.empty(); }
    double rate() const;  // of the best round
};

struct row {
    std::string label;
    double flops = 0;
    index_t calls = 1;
    index_t x = 0;    // the size that a sweep varies
    int threads = 0;  // if they differ from the table's
    std::string plan = {};
    std::vector<cell> cells = {};

    /// The rate of one cell over that of another: the median of the rounds, which were taken in turn.
    std::optional<double> ratio(std::size_t of, std::size_t to) const;
};

struct summary {
    double geomean;
    double worst;
    std::string worst_label;
};

/// The first column is the subject.
struct table {
    std::string title = {};
    int threads = 1;
    std::string x_name = {};  // set for a sweep
    bool plots_gain = false;  // over the last column, in place of rates
    std::vector<column> columns = {};
    std::vector<row> rows = {};

    /// The subject's ratio to the given column, or else to the fastest rival with a right result.
    std::optional<double> ratio(const row& of, std::optional<std::size_t> to = {}) const;
    std::optional<summary> summarise(std::optional<std::size_t> to = {}) const;
    /// How long all the calls of all the rows take, if the column has them all.
    std::optional<double> total_seconds(std::size_t of) const;
    bool has_faults() const;
    /// What `ratio` compares with, such as "blis" or "the fastest of blis, mkl".
    std::string rivals() const;
};

}  // namespace pentad::bench
