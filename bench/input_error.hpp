#pragma once

#include <stdexcept>

namespace pentad::bench {

/// Something that the user gave is unusable. The message names it and says why.
struct input_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace pentad::bench
