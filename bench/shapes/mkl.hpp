// Reads the lines that MKL writes under MKL_VERBOSE=1. Each has a call's Fortran arguments and its time:
//
//     MKL_VERBOSE DSYRK(U,T,5,7,0x7ffd10,0x7f3a40,20,0x7ffd18,0x7f3b80,20) 23.35us CNR:OFF Dyn:1 FastMM:1
#pragma once

#include "bench/shapes/tally.hpp"

namespace pentad::bench {

/// Whether the line tells of a call of any routine.
bool is_mkl_record(std::string_view line);

/// The level-3 calls in such a line: one for each group of a batch, and none for a routine of another level.
std::vector<logged_call> mkl_calls(std::string_view line);

}  // namespace pentad::bench
