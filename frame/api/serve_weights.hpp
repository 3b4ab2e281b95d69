// The one road that weights and linear layers take, from C or C++: checks, the engine, and the log.
#pragma once

#include <pentad/pentad.h>

#include "frame/api/call_settings.hpp"
#include "frame/weights/linear.hpp"

namespace pentad::detail {

/// An error that C has a number for.
class refusal_for_c : public error {
public:
    refusal_for_c(const error& cause, pentad_status number) noexcept : error(cause), number_(number) {}
    pentad_status number() const noexcept { return number_; }

private:
    pentad_status number_;
};

/// Gives that number to whatever `check` throws.
template <class Check>
void blaming(pentad_status number, const Check& check) {
    try {
        check();
    } catch (const error& cause) {
        throw refusal_for_c(cause, number);
    }
}

// These throw a refusal_for_c, and the first two std::bad_alloc.

std::shared_ptr<const packed_weights> pack_weights(weight_format format, index_t outputs, index_t inputs,
                                                   const void* data, index_t bytes,
                                                   const call_settings& settings);
std::shared_ptr<const packed_weights> pack_weights(const nbits_arrays& arrays, const call_settings& settings);

void check_and_serve(const linear_call& call, const call_settings& settings);

}  // namespace pentad::detail
