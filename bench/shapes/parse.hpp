// Reads one shape as people type it. docs/command.md has the grammar.
#pragma once

#include <vector>

#include "bench/input_error.hpp"
#include "bench/shapes/shape.hpp"

namespace pentad::bench {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string lower_case(std::string_view text);

/// The pieces of `text` between any of the separators, without the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// The lower-case words and numbers of a line.
std::vector<std::string> words_of(std::string_view line);

/// A whole number that a BLAS can take.
index_t parse_size(std::string_view word);

/// Sets the type and the kind from a lower-case name. False if no routine has it.
bool set_routine(shape& call, std::string_view name);

/// As parse_shape, but a size may be zero.
shape parse_call(std::string_view line);

shape parse_shape(std::string_view line);

/// Throws if the text that starts at a # is not a comment, but a spreadsheet's #N/A or the like.
void refuse_spreadsheet_error(std::string_view comment);

}  // namespace pentad::bench
