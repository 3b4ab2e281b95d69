// Reads oneDNN's products, from its verbose logs and from the lists of its benchdnn.
//
// oneDNN thinks of a matrix as row-major, so a product becomes the column-major call for its transpose, as it
// does in Pentad's own log. A blocked layout counts as the plain one, and bias and post-ops are left out.
#pragma once

#include "bench/shapes/tally.hpp"

namespace pentad::bench {

/// Whether the line tells of any primitive that ran.
bool is_onednn_record(std::string_view line);

/// One call if that primitive was a matmul, an inner product or a gemm, and otherwise none.
std::vector<logged_call> onednn_calls(std::string_view line);

/// benchdnn's words are options, which hold until they are changed, and problems.
class benchdnn_options {
public:
    /// Whether the line starts with such a word.
    static bool recognises(std::string_view line);

    void set(const std::string& option);

    /// A line of a shape file for each distinct mix of the options' values. Mixes that no routine computes
    /// are left out, and `omitted` says why.
    std::vector<std::string> calls_for(const std::string& problem, std::string& omitted) const;

private:
    using values = std::vector<std::string>;
    values types_{"f32"}, source_tags_{"any"}, weight_tags_{"any"}, result_tags_{"any"};
    values directions_{"fwd_b"}, minibatches_{"0"};
};

}  // namespace pentad::bench
