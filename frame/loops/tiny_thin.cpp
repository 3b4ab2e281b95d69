// Small thin products, whose plan would take as long as their one call of a kernel. Each runs as its plan
// would have, so the bits are the same.
#include "frame/loops/engine.hpp"
#include "frame/loops/matrix_vector.hpp"
#include "frame/plan/vector_plan.hpp"

namespace pentad::detail {
namespace {

bool is_small(index_t m, index_t n, index_t k, index_t parts, const thresholds& t) {
    return capped(m) * capped(n) * capped(k) * parts <= t.unshared_macs;
}

}  // namespace

[[gnu::flatten]] bool try_matrix_vector(const problem& p, const config& tuning) noexcept {
    if (!is_small(p.m(), p.n(), p.k(), p.sum.parts, tuning.planner) ||
        !is_matrix_vector(p, tuning.kinds[p.sum.id].first(), {.tuning = &tuning}))
        return false;
    with_blas_type(p.sum, [&]<class T>(T) { run_matrix_vector<T>(p, {tuning, plan{}, nullptr}); });
    return true;
}

template <class T>
bool try_thin(const product<T>& p, const config& tuning) noexcept {
    const thresholds& t = tuning.planner;
    if (!is_small(p.m, p.n, p.k, parts<T>, t) || std::min(p.m, p.n) < 1 || p.alpha == T{}) return false;
    if (suits_gemv(t, p.m, p.n, p.k)) return try_matrix_vector(problem_of(p), tuning);

    const tuned_method& tuned = method_for(p, tuning.kinds[type_of<T>.id], type_of<T>, t);
    const index_t lanes = tuned.by->lanes;
    const bool is_one_run =
        p.a.cs == 1 && p.b.rs == 1 && p.k >= lanes && p.k * index_t{sizeof(T)} <= t.longest_run_bytes;
    if (!is_one_run || !tuned.offers.dot || tuning.portable_bits ||
        !suits_dot(t, p.m, p.n, p.k, lanes, parts<T>, true))
        return false;
    const product<T> tall = p.n > p.m ? transposed(p) : p;
    tiles_of<T>(*tuned.by).dot(tall, tall.a.data, tall.b.data, tall.c.data, tall.m, tall.n);
    return true;
}

#define PENTAD_INSTANTIATE(T) template bool try_thin(const product<T>&, const config&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
