// What becomes of a call with an invalid argument.
//
// Libraries differ in what they accept, in whom they tell and in whether they return. The overlay cannot copy
// each, so it hands the whole call to the host, unless the program has an error handler of its own.
#pragma once

#include "frame/blas/host.hpp"

namespace pentad::blas {

/// Which of a routine's names a symbol has. docs/blas.md says who uses each.
enum class naming : std::uint8_t {
    plain,  // the integers are those of the caller's host
    scipy,  // 32-bit integers
    wide    // 64-bit integers, under any of three names
};

struct routine {
    const char* name;  // in lower case, without a prefix or a suffix
    language spoken;
    naming named;
};

/// Reports the argument at CBLAS's `position` and returns null, or returns the host's function, which is then
/// to get the call.
[[gnu::cold]] void* report_or_find_host(routine self, const void* caller, int position);

}  // namespace pentad::blas
