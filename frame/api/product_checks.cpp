#include "frame/api/product_checks.hpp"

#include <cmath>

#include "frame/api/finish.hpp"
#include "frame/api/instantiate.hpp"
#include "frame/api/packed_state.hpp"

namespace pentad::detail {
namespace {

/// Visits each vector of an epilogue, with the extent of C that it runs along.
template <class Out, class Visit>
void for_each_vector(const output<Out>& c, const Visit& visit) {
    if (c.steps == nullptr) return;
    const auto if_given = [&](const char* name, const auto& values, const char* extent_name, index_t extent) {
        if (values.empty()) return;
        visit(footprint(name, col_major(values.data(), static_cast<index_t>(values.size()), 1)), extent_name,
              extent);
    };
    if_given("scale", c.steps->scale, "c.cols", c.view.cols);
    if_given("row_scale", c.steps->row_scale, "c.rows", c.view.rows);
    if_given("bias", c.steps->bias, "c.cols", c.view.cols);
    if_given("row_bias", c.steps->row_bias, "c.rows", c.view.rows);
}

template <class In, class Out>
void check_epilogue(const output<Out>& c) {
    const auto require = [](bool holds, const char* message) {
        if (!holds) fail(errc::invalid_argument, {message});
    };
    const pentad::epilogue<scalar_t<Out>>& steps = *c.steps;
    constexpr bool is_integer = std::is_same_v<Out, std::int32_t>;
    require((std::is_same_v<In, int8> && !is_integer) || (steps.scale.empty() && steps.row_scale.empty()),
            "scale and row_scale need 8-bit inputs, and a C of floats or of 8-bit integers");
    require(sizeof(Out) == 1 || steps.output_scale == 1, "output_scale needs a C of 8-bit integers");
    require(std::isfinite(steps.output_scale) && steps.output_scale > 0,
            "output_scale must be positive and finite");
    require(steps.activation >= activation::none && steps.activation <= gelu,
            "activation is not none, relu or gelu");
    require(!is_integer || steps.activation != gelu, "activation is gelu, which a C of int32 cannot hold");
    require(std::islessequal(steps.clamp.low, steps.clamp.high), "clamp.low must be at most clamp.high");
    require(!is_integer || std::ceil(std::max<double>(steps.clamp.low, INT32_MIN)) <=
                               std::min<double>(steps.clamp.high, INT32_MAX),
            "clamp holds no value that a C of int32 can take");
    require(!is_complex<Out> || (steps.activation == activation::none && !clamps(steps.clamp)),
            "activation and clamp need a C that is not complex");
    for_each_vector(c, [](const footprint& values, const char* extent_name, index_t extent) {
        if (values.rows == extent) return;
        fail(errc::shape_mismatch,
             {values.name, " has ", values.rows, " elements but ", extent_name, " is ", extent});
    });
}

}  // namespace

template <class In, class Out>
void check_shapes(const operands<In, Out>& x, const config& tuning) {
    const footprint a("a", x.a.view);
    const footprint b("b", x.b.view);
    const footprint c("c", x.c.view);
    check_extents(a);
    check_extents(b);
    check_output_extents(c, is_complex<Out> && x.c.view.conjugate);
    check_product_shape(a, b, c);
    if (x.a.packed != nullptr && x.b.packed != nullptr) {
        fail(errc::invalid_argument, {"a and b are both packed, but only one may be"});
    }
    if (x.a.packed != nullptr) check_packed(*x.a.packed, side::left, packing_rules_of<In>(tuning));
    if (x.b.packed != nullptr) check_packed(*x.b.packed, side::right, packing_rules_of<In>(tuning));
    if (x.c.steps != nullptr) check_epilogue<In>(x.c);
}

template <class In, class Out>
void check_addresses(const operands<In, Out>& x, bool reads_inputs) {
    const footprint c("c", x.c.view);
    if (c.empty()) return;
    check_address(c);
    if (reads_inputs && x.a.packed == nullptr) check_input_address({"a", x.a.view}, c);
    if (reads_inputs && x.b.packed == nullptr) check_input_address({"b", x.b.view}, c);
    for_each_vector(x.c,
                    [&](const footprint& values, const char*, index_t) { check_input_address(values, c); });
}

#define PENTAD_INSTANTIATE(In, Out)                                      \
    template void check_shapes(const operands<In, Out>&, const config&); \
    template void check_addresses(const operands<In, Out>&, bool);
PENTAD_FOR_EACH_PRODUCT_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
