#include "frame/factor/blas.hpp"

#include "frame/loops/diagonal_block.hpp"
#include "frame/loops/engine.hpp"
#include "frame/plan/normwise_plan.hpp"
#include "frame/plan/vector_plan.hpp"

namespace pentad::detail {
namespace {

template <class T>
product<T> product_of(T alpha, const matrix_view<T>& a, const matrix_view<T>& b, T beta,
                      const matrix_view<T>& c) {
    return {c.rows,
            c.cols,
            a.cols,
            elements_of<const T>(a),
            elements_of<const T>(b),
            elements_of<T>(c),
            alpha,
            beta,
            a.conjugate,
            b.conjugate};
}

}  // namespace

template <class T>
crew engine_blas<T>::crew_for(index_t bytes) const noexcept {
    return {*r_.tuning, r_.threads == 1 ? plan{} : plan_vectors(bytes, r_), on_};
}

template <class T>
bool engine_blas<T>::gains_by_halving(const matrix& a) const noexcept {
    const index_t half = a.cols / 2;
    if (half < planner().normwise_half_cols) return false;
    const matrix below = a.block(half, 0, a.rows - half, half);
    const problem update = problem_of(product_of(T{1}, below, a.block(0, 0, half, half), T{1}, below));
    return might_suit_normwise(update, r_) && plan_normwise(update, r_).has_value();
}

template <class T>
void engine_blas<T>::multiply(T alpha, const matrix& a, const matrix& b, T beta,
                              const matrix& c) const noexcept {
    if (c.rows == 0 || c.cols == 0 || (a.cols == 0 && beta == T{1})) return;
    const product<T> p = product_of(alpha, a, b, beta, c);
    if (!try_tiny(p, *r_.tuning)) plan_and_execute(problem_of(p), r_, on_);
}

template <class T>
void engine_blas<T>::update_triangle(T alpha, const matrix& a, T beta, const matrix& c,
                                     part stored) const noexcept {
    problem p = problem_of(product_of(alpha, a, adjoint(a), beta, c));
    p.op = is_complex<T> ? operation::herk : operation::syrk;
    p.c.stored = stored, p.c.hermitian = is_complex<T>;
    plan_and_execute(p, r_, on_);
}

template <class T>
void engine_blas<T>::with_triangle(operation op, const matrix& t, part stored, bool unit_diagonal,
                                   const matrix& x) const noexcept {
    if (x.rows == 0 || x.cols == 0) return;
    if (!r_.forced.plain_kc && is_one_diagonal_block(x.cols, x.rows, type_of<T>, *r_.tuning)) {
        return run_diagonal_block<T>(
            {op == operation::trsm, x.cols, x.rows, elements_of<T>(x).transposed(),
             elements_of<const T>(t).transposed(), transposed(stored), T{1}, t.conjugate, unit_diagonal},
            triangle_tiles_for<T>(x.cols, *r_.tuning), false);
    }
    problem p = problem_of(product_of(T{1}, t, x, T{}, x));
    p.op = op;
    p.a.stored = stored, p.a.unit_diagonal = unit_diagonal;
    plan_and_execute(p, r_, on_);
}

#define PENTAD_INSTANTIATE(T) template class engine_blas<T>;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
