// Plans for levels 1 and 2, and for the products of level 3 that are one of those.
//
// Such a call does little with each element, so its time is that of moving them, and all there is to choose
// is the number of threads.
#pragma once

#include "frame/plan/caches.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/plan/tiny.hpp"

namespace pentad::detail {

/// For a call that moves `bytes` between one meeting of its threads and the next.
inline plan plan_vectors(index_t bytes, const resources& r) noexcept {
    const index_t cycles = bytes / r.tuning->planner.streamed_bytes_per_cycle;
    return {.route = path::vector,
            .brief = is_brief(cycles, r),
            .threads = r.threads == 1 ? 1 : threads_for(cycles, r),
            .cycles = cycles};
}

/// Those bytes for a matrix whose columns have at most `height` elements. In trmv and trsv the threads meet
/// after each panel, and then trade their parts of the vector, so only a long panel pays.
inline index_t matrix_traffic(index_t height, index_t cols, part stored, bool by_panels,
                              index_t element_bytes) {
    constexpr index_t worth_of_panel = 32;
    const index_t elements = capped(height) * (by_panels ? std::min(cols, worth_of_panel) : capped(cols));
    return elements * element_bytes / (stored == part::whole ? 1 : 2);
}

/// Whether the problem is gemv, trmv or trsv. That decides its bits, so no stride counts but the matrix's
/// unit one.
inline bool is_matrix_vector(const problem& p, const tuned_method& tuned, const resources& r) {
    // A method without thin tiles of its own came from outside, and was chosen to do all the work.
    if (std::min(p.m(), p.n()) != 1 || std::max(p.m(), p.n()) == 1 || !tuned.offers.dot) return false;
    const forcing& forced = r.forced;
    if ((forced.route != path::automatic && forced.route != path::vector) || forced.no_dot ||
        forced.plain_kc || forced.transpose >= 0)
        return false;
    const operand& matrix = p.n() == 1 ? p.a : p.b;
    if (r.tuning->portable_bits || !p.is_standard() || p.c.type != p.sum ||
        (matrix.rs != 1 && matrix.cs != 1))
        return false;
    if (is_among(p.op, triangular_operations))
        return matrix.stored != part::whole && p.k() > small_triangle_order;
    return p.op == operation::gemm && suits_gemv(r.tuning->planner, p.m(), p.n(), p.k());
}

inline plan plan_matrix_vector(const problem& p, const tuned_method& tuned, const resources& r) {
    const operand& matrix = p.n() == 1 ? p.a : p.b;
    const bool is_triangle = matrix.stored != part::whole;
    plan how =
        plan_vectors(matrix_traffic(matrix.rows, matrix.cols, matrix.stored, is_triangle, p.sum.bytes), r);
    how.by = tuned.by;
    how.transpose = p.n() != 1;
    how.task_m = how.blocks.mc = std::max(p.m(), p.n());
    how.task_n = how.blocks.nc = 1;
    how.task_k = how.blocks.kc = p.k();
    return how;
}

}  // namespace pentad::detail
