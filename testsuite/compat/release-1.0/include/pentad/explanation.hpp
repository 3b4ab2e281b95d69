// What a call would do, for people to read.
#pragma once

#include <iosfwd>
#include <string>

#include <pentad/context.hpp>

namespace pentad {

/// The names are for display: a later version may have other paths and kernels.
struct PENTAD_ABI_TAG explanation {
    std::string provider = {};  ///< "pentad" for the built-in engine; otherwise the rest is empty
    std::string config = {};
    std::string kernel = {};
    int mr = 0;
    int nr = 0;
    std::string path = {};
    blocksizes blocks = {};
    int threads = 0;
    std::string details = {};  ///< what is copied, and how the threads share the work
    detail::reserved reserved = {};
};

/// One line, without a newline.
PENTAD_API std::string to_string(const explanation& what);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const explanation& what) {
    return out << to_string(what);
}

}  // namespace pentad
