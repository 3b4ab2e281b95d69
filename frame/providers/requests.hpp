// A request is the public form of a problem: programs make them, and providers are given them.
#pragma once

#include "frame/plan/problem.hpp"

namespace pentad::detail {

template <class T>
[[gnu::always_inline]] inline operand operand_of(const matrix_view<T>& x) noexcept {
    return operand_of(elements_of<T>(x), x.rows, x.cols, is_complex<std::remove_const_t<T>> && x.conjugate);
}

/// The operands that BLAS and a request call A and B. Where they have no B, it is A or C again.
struct named_operands {
    operand a, b;
    bool a_is_on_right = false;
};

inline named_operands named_operands_of(const problem& p) noexcept {
    if (is_among(p.op, rank_updates)) return {p.a, mirrored(p.b, p.op)};
    if (p.b.stored != part::whole) return {p.b, p.a, true};
    return {p.a, p.b};
}

/// Drops what the operation or the element type ignores, so that nothing downstream has to. Each operand is
/// built in its place, as copying one that was just written stalls a tiny call.
template <class T>
[[gnu::flatten]] problem problem_of(const request<T>& r) noexcept {
    using enum operation;
    const operation op = is_complex<T>   ? r.op
                         : r.op == hemm  ? symm
                         : r.op == herk  ? syrk
                         : r.op == her2k ? syr2k
                                         : r.op;
    const auto with = [&](const operand& a, const operand& b, const operand& c) -> problem {
        return {op,
                type_of<T>,
                a,
                b,
                c,
                op == herk ? T{std::real(r.alpha)} : r.alpha,
                op == herk || op == her2k ? T{std::real(r.beta)} : r.beta};
    };
    const auto triangle_of = [&](const auto& view) {
        operand x = operand_of(view);
        x.stored = r.half == triangle::lower ? part::lower : part::upper;
        x.hermitian = is_among(op, hermitian_operations);
        x.unit_diagonal = r.unit_diagonal;
        return x;
    };
    const auto with_square_times = [&](const auto& other) {
        return r.side == side::right ? with(operand_of(other), triangle_of(r.a), operand_of(r.c))
                                     : with(triangle_of(r.a), operand_of(other), operand_of(r.c));
    };
    if (is_among(op, triangular_operations)) return with_square_times(r.c);
    if (is_among(op, with_square_a)) return with_square_times(r.b);
    if (is_among(op, rank_updates))
        return with(operand_of(r.a), mirrored(operand_of(is_among(op, with_b) ? r.b : r.a), op),
                    triangle_of(r.c));
    return with(operand_of(r.a), operand_of(r.b), op == gemm ? operand_of(r.c) : triangle_of(r.c));
}

/// For a problem that `is_standard`.
template <class T>
request<T> request_of(const problem& p) noexcept {
    const auto view = []<class Element>(const operand& x, Element* /*type*/) -> matrix_view<Element> {
        return {x.as<Element>().data, x.rows, x.cols, x.rs, x.cs, x.conjugate};
    };
    constexpr const T* input = nullptr;
    constexpr T* output = nullptr;
    const auto [a, b, a_is_on_right] = named_operands_of(p);
    const operand& square = is_among(p.op, with_square_a) ? a : p.c;
    return {p.op,
            p.alpha.as<T>(),
            view(a, input),
            view(is_among(p.op, with_b) ? b : operand{}, input),
            p.beta.as<T>(),
            view(p.c, output),
            a_is_on_right ? side::right : side::left,
            square.stored == part::upper ? triangle::upper : triangle::lower,
            square.unit_diagonal};
}

}  // namespace pentad::detail
