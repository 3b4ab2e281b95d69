// The rules that arguments of the C++ interface must keep. Each throws an error that names the argument.
#pragma once

#include "frame/api/failure.hpp"
#include "frame/api/footprint.hpp"

namespace pentad::detail {

inline void check_equal(const char* name, index_t value, const char* other_name, index_t other) {
    if (value == other) return;
    fail(errc::shape_mismatch, {name, " is ", value, " but ", other_name, " is ", other});
}

inline void check_not_negative(const char* name, index_t value) {
    if (value < 0) fail(errc::invalid_argument, {name, " is ", value, " but must not be negative"});
}

/// No size is negative, and no offset overflows.
void check_extents(const footprint& x);

/// As check_extents, and each element has an address of its own.
void check_output_extents(const footprint& c, bool is_conjugated);

/// The inner and outer extents of C = A B agree.
void check_product_shape(const footprint& a, const footprint& b, const footprint& c);

/// For a footprint that will be touched.
void check_address(const footprint& x);

/// For an input that will be read.
void check_input_address(const footprint& input, const footprint& c);

}  // namespace pentad::detail
