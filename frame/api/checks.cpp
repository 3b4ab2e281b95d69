#include "frame/api/checks.hpp"

#include <cmath>

#include "frame/providers/requests.hpp"

namespace pentad::detail {
namespace {

[[gnu::cold]] text_line described(const char* name, const operand& x) {
    return {name, " (", x.rows, " x ", x.cols, ", strides ", x.rs, " and ", x.cs, ")"};
}

void require(bool holds, const char* message) {
    if (!holds) fail(errc::invalid_argument, {message});
}

bool size_overflows(const operand& x) {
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
           __builtin_mul_overflow(size, x.type.bytes, &size) ||
           // Zero strides let a matrix have more elements than it has memory.
           __builtin_mul_overflow(x.rows, x.cols, &size) || __builtin_mul_overflow(size, x.type.bytes, &size);
}

void check_not_lost(const char* name, const operand& x, index_t rows, index_t cols) {
    if (x.rows != 0 || x.cols != 0 || x.rs != stride_of_lost_matrix || (rows == 0 && cols == 0)) return;
    fail(errc::shape_mismatch, {name, " is a packed operand that was moved from, or whose packing failed"});
}

void check_input_address(const char* name, const operand& input, const operand& c) {
    if (input.was_prepacked) return;
    check_address(name, input);
    check_apart("c", c, name, input);
}

/// Visits each vector of an epilogue, with the extent of C that it runs along.
template <class Visit>
void for_each_vector(const problem& p, const Visit& visit) {
    if (p.after == nullptr) return;
    const element_type bias_type = p.c.type.bytes <= 2 ? type_of<float> : p.c.type;
    const auto if_given = [&](const char* name, epilogue_vector values, element_type type, bool by_rows) {
        if (values.size == 0) return;
        visit(name, operand{values.data, values.size, 1, 1, values.size, type}, by_rows ? "c.rows" : "c.cols",
              by_rows ? p.m() : p.n());
    };
    if_given("scale", p.after->col_scale, type_of<float>, false);
    if_given("row_scale", p.after->row_scale, type_of<float>, true);
    if_given("bias", p.after->col_bias, bias_type, false);
    if_given("row_bias", p.after->row_bias, bias_type, true);
}

void check_epilogue(const problem& p) {
    const epilogue& steps = *p.after;
    const bool keeps_integers = p.sum.is_integer && p.c.type == p.sum;
    require((p.sum.is_integer && !keeps_integers) || (steps.col_scale.size == 0 && steps.row_scale.size == 0),
            "scale and row_scale need 8-bit inputs, and a C of floats or of 8-bit integers");
    require(p.c.type.bytes == 1 || steps.output_scale == 1, "output_scale needs a C of 8-bit integers");
    require(std::isfinite(steps.output_scale) && steps.output_scale > 0,
            "output_scale must be positive and finite");
    require(steps.function >= activation::none && steps.function <= silu,
            "activation is not none, relu, gelu or silu");
    require(!keeps_integers || steps.function != gelu, "activation is gelu, which a C of int32 cannot hold");
    require(!keeps_integers || steps.function != silu, "activation is silu, which a C of int32 cannot hold");
    require(std::islessequal(steps.low, steps.high), "clamp.low must be at most clamp.high");
    require(!keeps_integers ||
                std::ceil(std::max<double>(steps.low, INT32_MIN)) <= std::min<double>(steps.high, INT32_MAX),
            "clamp holds no value that a C of int32 can take");
    require(p.sum.parts == 1 || (steps.function == activation::none && !steps.clamps),
            "activation and clamp need a C that is not complex");
    for_each_vector(p, [](const char* name, const operand& values, const char* extent_name, index_t extent) {
        if (values.rows == extent) return;
        fail(errc::shape_mismatch,
             {name, " has ", values.rows, " elements but ", extent_name, " is ", extent});
    });
}

}  // namespace

void check_equal(const char* name, const char* member, index_t value, const char* other_name,
                 const char* other_member, index_t other) {
    if (value == other) return;
    fail(errc::shape_mismatch,
         {name, member, " is ", value, " but ", other_name, other_member, " is ", other});
}

void check_output(const char* name, const operand& x) {
    if (x.conjugate) fail(errc::invalid_argument, {name, " is conjugated, which only an input may be"});
    if (overlaps_itself(x)) fail(errc::overlap, {described(name, x).view(), " overlaps itself"});
}

void check_apart(const char* name, const operand& x, const char* other_name, const operand& other) {
    if (provably_overlap(x, other))
        fail(errc::overlap, {described(name, x).view(), " overlaps ", described(other_name, other).view()});
}

void check_extents(const char* name, const operand& x) {
    if (x.rows < 0 || x.cols < 0)
        fail(errc::invalid_argument, {described(name, x).view(), " has a negative size"});
    if (!x.empty() && size_overflows(x))
        fail(errc::overflow, {described(name, x).view(), " is larger than the address space"});
}

void check_address(const char* name, const operand& x) {
    if (x.empty()) return;
    if (x.data == nullptr) fail(errc::invalid_argument, {described(name, x).view(), " has a null pointer"});
    const reach bounds = reach_of(x);
    std::uintptr_t end = 0;
    if (__builtin_add_overflow(address_of(x.data), bounds.low, &end) ||
        __builtin_add_overflow(address_of(x.data), bounds.high, &end)) {
        fail(errc::overflow, {described(name, x).view(), " runs off the end of the address space"});
    }
}

void check_shapes(const problem& p) {
    const auto [a, b, a_is_on_right] = named_operands_of(p);
    const operand& c = p.c;
    check_not_lost("a", a, c.rows, b.rows);
    check_not_lost("b", b, a.cols, c.cols);
    check_extents("a", a);
    if (is_among(p.op, with_b)) check_extents("b", b);
    check_extents("c", c);
    check_output("c", c);
    if (a.stored != part::whole) check_equal("a", ".rows", a.rows, "a", ".cols", a.cols);
    if (c.stored != part::whole) check_equal("c", ".rows", c.rows, "c", ".cols", c.cols);
    if ((a.unit_diagonal || c.unit_diagonal) && !is_among(p.op, triangular_operations))
        fail(errc::invalid_argument,
             {operation_names[index_of(p.op)], " does not take a triangle with a unit diagonal"});

    if (is_among(p.op, rank_updates)) {
        check_equal("a", ".rows", a.rows, "c", ".rows", c.rows);
        check_equal("b", ".rows", b.rows, "c", ".rows", c.rows);
        check_equal("a", ".cols", a.cols, "b", ".cols", b.cols);
    } else {
        const char* other = is_among(p.op, with_b) ? "b" : "c";
        const char* left = a_is_on_right ? other : "a";
        const char* right = a_is_on_right ? "a" : other;
        check_equal(left, ".cols", p.a.cols, right, ".rows", p.b.rows);
        check_equal(left, ".rows", p.a.rows, "c", ".rows", c.rows);
        check_equal(right, ".cols", p.b.cols, "c", ".cols", c.cols);
    }
    if (p.after != nullptr) check_epilogue(p);
}

void check_addresses(const problem& p) {
    if (p.c.empty()) return;
    check_address("c", p.c);
    if (p.multiplies_anything()) {
        const named_operands inputs = named_operands_of(p);
        check_input_address("a", inputs.a, p.c);
        if (is_among(p.op, with_b)) check_input_address("b", inputs.b, p.c);
    }
    for_each_vector(
        p, [&](const char* name, const operand& values, auto...) { check_input_address(name, values, p.c); });
}

void check_steps(const problem& p) {
    check_epilogue(p);
    if (p.c.empty()) return;
    for_each_vector(
        p, [&](const char* name, const operand& values, auto...) { check_input_address(name, values, p.c); });
}

/// A C of floats shows a NaN, but one of bytes would pass it off as a number.
void check_values(const problem& p) {
    if (p.c.type.bytes != 1 || p.c.empty()) return;
    constexpr const char* complaint = " is NaN, which a C of 8-bit integers cannot hold";
    if (std::isnan(p.alpha.as<float>())) fail(errc::invalid_argument, {"alpha", complaint});
    if (std::isnan(p.beta.as<float>())) fail(errc::invalid_argument, {"beta", complaint});
    for_each_vector(p, [](const char* name, const operand& values, auto...) {
        const float* const first = values.as<const float>().data;
        const index_t at =
            std::find_if(first, first + values.rows, [](float x) { return std::isnan(x); }) - first;
        if (at < values.rows) fail(errc::invalid_argument, {name, "[", at, "]", complaint});
    });
}

}  // namespace pentad::detail
