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

/// Drops what the operation or the element type ignores, so that nothing downstream has to.
template <class T>
problem problem_of(const request<T>& r) noexcept {
    const matrix_view<const T> b = is_among(r.op, triangular_operations) ? matrix_view<const T>(r.c) : r.b;
    problem p{r.op, type_of<T>, operand_of(r.a), operand_of(b), operand_of(r.c), r.alpha, r.beta};
    if (r.op == operation::gemm) return p;
    if constexpr (is_complex<T>) {
        if (r.op == operation::herk) p.alpha = T{r.alpha.real()};
        if (r.op == operation::herk || r.op == operation::her2k) p.beta = T{r.beta.real()};
    } else {
        if (r.op == operation::hemm) p.op = operation::symm;
        if (r.op == operation::herk) p.op = operation::syrk;
        if (r.op == operation::her2k) p.op = operation::syr2k;
    }
    if (is_among(p.op, rank_updates)) p.b = mirrored(is_among(p.op, with_b) ? p.b : p.a, p.op);

    operand& square = is_among(p.op, with_square_a) ? p.a : p.c;
    square.stored = r.half == triangle::lower ? part::lower : part::upper;
    square.hermitian = is_among(p.op, hermitian_operations);
    square.unit_diagonal = r.unit_diagonal;
    if (is_among(p.op, with_square_a) && r.side == side::right) std::swap(p.a, p.b);
    return p;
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
