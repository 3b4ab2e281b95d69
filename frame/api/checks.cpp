#include "frame/api/checks.hpp"

namespace pentad::detail {
namespace {

[[gnu::cold]] text_line described(const footprint& x) {
    return {x.name, " (", x.rows, " x ", x.cols, ", strides ", x.rs, " and ", x.cs, ")"};
}

bool size_overflows(const footprint& x) {
    const auto magnitude = [](index_t stride) {
        const auto bits = static_cast<std::uint64_t>(stride);
        return stride < 0 ? -bits : bits;
    };
    index_t down = 0;
    index_t across = 0;
    index_t size = 0;
    return __builtin_mul_overflow(x.rows - 1, magnitude(x.rs), &down) ||
           __builtin_mul_overflow(x.cols - 1, magnitude(x.cs), &across) ||
           __builtin_add_overflow(down, across, &size) || __builtin_add_overflow(size, 1, &size) ||
           __builtin_mul_overflow(size, x.element_bytes, &size) ||
           // Zero strides let a matrix have more elements than it has memory.
           __builtin_mul_overflow(x.rows, x.cols, &size) ||
           __builtin_mul_overflow(size, x.element_bytes, &size);
}

}  // namespace

void check_extents(const footprint& x) {
    if (x.rows < 0 || x.cols < 0) fail(errc::invalid_argument, {described(x).view(), " has a negative size"});
    if (!x.empty() && size_overflows(x)) {
        fail(errc::overflow, {described(x).view(), " is larger than the address space"});
    }
}

void check_output_extents(const footprint& c, bool is_conjugated) {
    check_extents(c);
    if (is_conjugated) fail(errc::invalid_argument, {c.name, " is conjugated, which only an input may be"});
    if (overlaps_itself(c)) fail(errc::overlap, {described(c).view(), " overlaps itself"});
}

void check_product_shape(const footprint& a, const footprint& b, const footprint& c) {
    const auto check = [](const footprint& x, const char* member, index_t value, const footprint& y,
                          const char* other_member, index_t other) {
        if (value == other) return;
        fail(errc::shape_mismatch,
             {x.name, member, " is ", value, " but ", y.name, other_member, " is ", other});
    };
    check(a, ".cols", a.cols, b, ".rows", b.rows);
    check(a, ".rows", a.rows, c, ".rows", c.rows);
    check(b, ".cols", b.cols, c, ".cols", c.cols);
}

void check_address(const footprint& x) {
    if (x.empty()) return;
    if (x.address == 0) fail(errc::invalid_argument, {described(x).view(), " has a null pointer"});
    const reach bounds = x.bounds();
    std::uintptr_t end = 0;
    if (__builtin_add_overflow(x.address, bounds.low, &end) ||
        __builtin_add_overflow(x.address, bounds.high, &end)) {
        fail(errc::overflow, {described(x).view(), " runs off the end of the address space"});
    }
}

void check_input_address(const footprint& input, const footprint& c) {
    check_address(input);
    if (!provably_overlap(c, input)) return;
    fail(errc::overlap, {described(c).view(), " overlaps ", described(input).view()});
}

}  // namespace pentad::detail
