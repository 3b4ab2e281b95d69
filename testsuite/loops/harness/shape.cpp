// A scenario as the planner sees it.
#include <array>

#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/subjects.hpp"
#include "testsuite/loops/harness/values.hpp"

namespace pentad::test {

detail::problem shape_of(const scenario& s) {
    const auto a = strides_of(s.m, s.k, s.is_triangular() ? s.c : s.a), c = strides_of(s.m, s.n, s.c);
    const auto b = s.is_rank_k() ? a.transposed() : strides_of(s.k, s.n, s.b);
    detail::problem p = with_element_type(s.type, [&]<class T>(T) {
        using sum = detail::sum_t<T>;
        return detail::problem_of<T>({s.m,
                                      s.n,
                                      s.k,
                                      {nullptr, a.rs, a.cs},
                                      {nullptr, b.rs, b.cs},
                                      {nullptr, c.rs, c.cs},
                                      value_of<sum>(s.alpha),
                                      value_of<sum>(s.beta),
                                      s.conj_a && !s.is_triangular(),
                                      s.conj_b});
    });
    using enum pentad::operation;
    p.op =
        std::array{gemm, symm, hemm, gemmt, syrk, herk, her2k, trmm, trsm}.at(static_cast<std::size_t>(s.op));
    p.a.is_unsigned = s.unsigned_a, p.a.zero_point = s.a_zero;
    p.b.is_unsigned = s.unsigned_b, p.b.zero_point = s.b_zero;
    if (p.op == gemm) return p;
    detail::operand& square = s.updates_triangle() ? p.c : s.is_triangular() || s.on_right ? p.b : p.a;
    square.stored = s.triangle();
    square.hermitian = p.op == hemm || s.has_real_diagonal();
    square.unit_diagonal = s.is_triangular() && s.unit_diagonal;
    return p;
}

detail::plan plan_of(const scenario& s) {
    const detail::config tuning = config_of(s);
    detail::problem p = shape_of(s);
    const detail::epilogue after;
    if (s.has_epilogue()) p.after = &after;
    const detail::prepacked packed = {.kc = method_of(s).blocks.kc};
    if (s.prepacked != side::neither) {
        detail::operand& x = s.prepacked == side::left ? p.a : p.b;
        x.packed = &packed;
        x.was_prepacked = true;
    }
    return detail::make_plan(p, {&tuning, s.threads, s.l3_groups, s.forced});
}

}  // namespace pentad::test
