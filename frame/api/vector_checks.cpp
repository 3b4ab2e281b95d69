#include "frame/api/vector_checks.hpp"

#include "frame/api/checks.hpp"

namespace pentad::detail {
namespace {

using enum vector_operation;

struct argument {
    const char* name;
    const operand& value;
    bool is_output;
};

void check_sizes(const vector_operands& p) {
    const auto [op, a, x, y, alpha_is_zero] = p;
    const bool is_on_one_vector = op == scal || op == scal_by_real || op >= asum;
    if (op < gemv) {
        if (!is_on_one_vector) check_equal("x", ".size", x.rows, "y", ".size", y.rows);
        return;
    }
    if (a.stored != part::whole) check_equal("a", ".rows", a.rows, "a", ".cols", a.cols);
    if (op == ger) {
        check_equal("a", ".rows", a.rows, "x", ".size", x.rows);
        check_equal("a", ".cols", a.cols, "y", ".size", y.rows);
        return;
    }
    check_equal("a", ".cols", a.cols, "x", ".size", x.rows);
    if (op <= hemv || op >= syr2) check_equal("a", ".rows", a.rows, "y", ".size", y.rows);
}

}  // namespace

void vector_operands::take_triangle(triangle half, bool unit_diagonal) {
    if (op <= gemv || op == ger) return;
    check_half(half);
    if (unit_diagonal && op != trmv && op != trsv)
        fail(errc::invalid_argument, {"a has a unit diagonal, which only trmv and trsv take"});
    a.stored = half == triangle::lower ? part::lower : part::upper;
    a.unit_diagonal = unit_diagonal;
}

void vector_operands::check() const {
    if (op > her2) fail(errc::invalid_argument, {"op is ", static_cast<int>(op), ", which is no operation"});
    const bool writes_both = op == swap || op == rot || op == rotm;
    const bool writes_x = writes_both || op == scal || op == scal_by_real || op == trmv || op == trsv;
    const bool writes_y =
        writes_both || op == copy || op == axpy || op == axpby || (op >= gemv && op <= hemv);
    const argument all[] = {{"a", a, op >= ger}, {"x", x, writes_x}, {"y", y, writes_y}};

    for (const argument& each : all) check_extents(each.name, each.value);
    check_sizes(*this);
    const bool spares_inputs =
        (alpha_is_zero && (op == axpy || op == axpby || op >= gemv)) || (op >= gemv && a.empty());
    for (const argument& each : all) {
        if (each.is_output) check_output(each.name, each.value);
        if (each.is_output || !spares_inputs) check_address(each.name, each.value);
    }
    for (const argument& output : all) {
        for (const argument& other : all) {
            if (output.is_output && &other != &output && !spares_inputs && !other.value.empty())
                check_apart(output.name, output.value, other.name, other.value);
        }
    }
}

}  // namespace pentad::detail
