// Plans a product, step by step: its method, the order of its sums, its path, its threads, and then its
// blocks.
#include "frame/plan/plan.hpp"

#include "frame/plan/blocking.hpp"
#include "frame/plan/normwise_plan.hpp"
#include "frame/plan/route.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/plan/summation.hpp"
#include "frame/plan/triangular_plan.hpp"
#include "frame/plan/vector_plan.hpp"

namespace pentad::detail {
namespace {

void choose(plan& how, shape& s, const problem& p) {
    const bool was_prepacked = p.a.was_prepacked || p.b.was_prepacked;
    const prepacked* packed = p.a.packed != nullptr ? p.a.packed : p.b.packed;
    const bool dot = !was_prepacked && wants_dot(s);
    how.blocks.kc = dot ? dot_k_block(s) : packed != nullptr ? packed->kc : chain_k_block(s, was_prepacked);
    s.kc = std::max<index_t>(std::min(s.k, how.blocks.kc), 1);

    const bool thin = wants_thin(s);
    if (thin ? wide_is_b(s) : wants_transpose(s, dot)) {
        how.transpose = true;
        std::swap(s.a, s.b);
    }
    how.route = s.k == 0 ? path::scale : dot ? path::dot : thin ? path::thin : chain_route(s);
    const bool takes_any_c = (dot || s.k == 0) && !s.has_epilogue && !s.triangle;
    how.stage_c = !s.stores_sums || !(s.a.contiguous_in_c() || takes_any_c);

    how.cycles = s.tuned.by->order == sum_order::own || p.sum.is_integer
                     ? estimated_grouped_cycles(s, thin)
                     : estimated_cycles(s, s.a, s.b, dot) / (s.triangle ? 2 : 1);
    share(how, s);

    switch (how.route) {
        case path::packed: return block_packed(how, s);
        case path::dot: return block_dot(how, s);
        case path::thin: return block_thin(how, s);
        case path::stream: return block_stream(how, s);
        case path::direct: return block_direct(how, s);
        default: return;
    }
}

bool is_unblocked(const plan& how) {
    const bool in_place = how.a == a_access::in_place && !how.copy_b && !how.stage_c;
    const bool prefetches = how.prefetch_a || how.prefetch_b || how.prefetch_c;
    return (how.route == path::direct || how.route == path::dot) && how.threads == 1 && in_place &&
           !prefetches && how.blocks.mc >= how.task_m && how.blocks.nc >= how.task_n;
}

/// Whether the product needs nothing but tiles, and perhaps a conversion.
bool is_plain(const problem& p, const method& by) {
    return p.a.type == p.b.type && p.after == nullptr && !p.a.was_prepacked && !p.b.was_prepacked &&
           !has_triangle(p) && p.stores_sums() && by.enter == nullptr;
}

bool try_plan_tiny(plan& how, const problem& p, const tuned_method& tuned, const resources& r) {
    if (r.forced.route != path::tiny && (r.forced.route != path::automatic || r.forced.all_threads))
        return false;
    const thresholds& t = r.tuning->planner;
    const product<float> strides = outline_of(p);
    const bool fits = !is_plain(p, *tuned.by) ? is_tiny_with_triangle(p, *r.tuning)
                      : p.a.type == p.sum     ? is_tiny(strides, tuned, t, p.sum.parts)
                                              : is_tiny_to_copy(strides, tuned, t);
    if (!fits) return false;
    how.route = path::tiny;
    how.unblocked = true;
    how.transpose = p.c.rs != 1;
    how.cycles = t.tiny_call_cycles + p.m() * p.n() * p.k() * p.sum.parts / (index_t{2} * tuned.by->lanes);
    how.task_m = how.blocks.mc = strides.m;
    how.task_n = how.blocks.nc = strides.n;
    how.task_k = how.blocks.kc = p.k();
    return true;
}

[[gnu::flatten]] plan plan_product(const problem& p, const resources& r) {
    const tuned_method& tuned = cheapest_method(p, r);
    plan how{.by = tuned.by};
    if (p.c.empty() || try_plan_tiny(how, p, tuned, r)) return how;

    shape s = shape_of(p, tuned, r);
    // Where the types differ, the method says which operand is its A.
    how.transpose = p.a.type != tuned.by->a.type;
    if (how.transpose) std::swap(s.a, s.b);
    choose(how, s, p);
    how.unblocked = is_plain(p, *tuned.by) && p.a.type == p.sum && is_unblocked(how) &&
                    (how.route == path::dot || tuned.offers.tiny);
    return how;
}

plan plan_with_triangle(const problem& p, const resources& r) {
    const bool is_on_left = p.a.stored != part::whole;
    plan how = is_on_left ? plan_triangular(p.n(), p.a, r) : plan_triangular(p.m(), p.b, r);
    how.transpose = is_on_left;
    return how;
}

}  // namespace

plan make_plan(const problem& p, const resources& r) noexcept {
    if (p.m() == 1 || p.n() == 1) {
        const tuned_method& tuned = r.tuning->methods_for(p.a.type, p.b.type).first();
        if (is_matrix_vector(p, tuned, r)) return plan_matrix_vector(p, tuned, r);
    }
    if (might_suit_normwise(p, r)) [[unlikely]] {
        if (const std::optional<plan> how = plan_normwise(p, r)) return *how;
    }
    return is_among(p.op, triangular_operations) ? plan_with_triangle(p, r) : plan_product(p, r);
}

plan shrunk(plan how) noexcept {
    how.threads = how.teams = how.teams_down = 1;
    how.sharing = split::blocks;
    how.task_m = how.blocks.mc = how.by->mr;
    how.task_n = how.blocks.nc = how.by->nr;
    if (how.route == path::thin) how.k_run = how.blocks.kc;
    return how;
}

const char* name_of(path route) noexcept {
    static constexpr const char* names[] = {"automatic", "scale",   "tiny",     "direct",     "stream",
                                            "dot",       "thin",    "packed",   "triangular", "vector",
                                            "factor",    "weights", "normwise", "halves"};
    return names[static_cast<int>(route)];
}

const char* name_of(split sharing) noexcept {
    static constexpr const char* names[] = {"automatic", "blocks", "shared-b", "depth"};
    return names[static_cast<int>(sharing)];
}

}  // namespace pentad::detail
