// The formats in which weights are shipped, each as a way to read one output's row.
#pragma once

#include <functional>
#include <span>

#include <pentad/weight_formats.hpp>

#include "frame/weights/lane_writer.hpp"

namespace pentad::detail {

/// A matrix of weights that has been checked.
struct weight_source {
    index_t outputs, inputs;
    layout_id layout;
    int header_bytes = 0;  // for one lane
    int header_shift = 0;
    bool has_float_zero_points = false;
    /// Writes whole blocks, and whole headers.
    std::function<void(index_t output, lane_writer)> read_row = {};
};

struct gguf_format {
    weight_format number;
    const char* name;
    index_t elements, bytes;  // of one of its blocks
    layout_id layout;
    int header_bytes;
    void (*read_row)(const std::uint8_t* row, index_t blocks, lane_writer out);
};

std::span<const gguf_format> gguf_formats() noexcept;

weight_source source_of(const gguf_format& format, index_t outputs, index_t inputs, const void* data);
weight_source source_of(const nbits_arrays& arrays);

}  // namespace pentad::detail
