// Plans a product, step by step: the order of its sums, its path, its threads, and then its blocks.
#include "frame/plan/plan.hpp"

#include "frame/plan/blocking.hpp"
#include "frame/plan/route.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/plan/summation.hpp"

namespace pentad::detail {
namespace {

void choose(plan& how, shape& s, index_t prepacked_kc) {
    const bool dot = wants_dot(s);
    how.blocks.kc = dot ? dot_k_block(s) : prepacked_kc > 0 ? prepacked_kc : chain_k_block(s);
    s.kc = std::max<index_t>(std::min(s.k, how.blocks.kc), 1);

    how.transpose = dot ? s.b.extent > s.a.extent : wants_transpose(s);
    if (how.transpose) std::swap(s.a, s.b);
    how.route = s.k == 0 ? path::scale : dot ? path::dot : chain_route(s);
    const bool takes_any_c = (dot || s.k == 0) && !s.has_epilogue && !s.triangle;
    how.stage_c = !s.has_c || !(s.a.contiguous_in_c() || takes_any_c);

    how.cycles = estimated_cycles(s, s.a, s.b, dot) / (s.triangle ? 2 : 1);
    share(how, s);

    switch (how.route) {
        case path::packed: return block_packed(how, s);
        case path::dot: return block_dot(how, s);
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

template <class T>
bool is_plain(const problem<T>& p) {
    const auto plain = [](const operand_traits<T>& x) {
        return x.stored == part::whole && x.packed == nullptr;
    };
    return std::is_same_v<T, sum_t<T>> && plain(p.a_traits) && plain(p.b_traits) &&
           p.updated == part::whole && p.after == nullptr;
}

template <class T>
bool try_plan_tiny(plan& how, const product<T>& p, const resources& r) {
    if (r.forced.route != path::tiny && (r.forced.route != path::automatic || r.forced.all_threads))
        return false;
    const tuned_kernel<T>& tuned = r.tuning->get<T>();
    if (!(p.c.rs == 1 ? is_tiny(p, tuned) : is_tiny(transposed(p), tuned))) return false;
    how.route = path::tiny;
    how.unblocked = true;
    how.transpose = p.c.rs != 1;
    how.cycles = thresholds::tiny_call_cycles + p.m * p.n * p.k * parts<T> / (2 * tuned.kernel->slots->lanes);
    how.task_m = how.blocks.mc = how.transpose ? p.n : p.m;
    how.task_n = how.blocks.nc = how.transpose ? p.m : p.n;
    how.task_k = how.blocks.kc = p.k;
    return true;
}

template <class T>
shape shape_of(const problem<T>& p, const gemm_kernel<T>& kernel, const resources& r) {
    const kernel_slots<T>* slots = kernel.slots;
    const bool has_direct = slots != nullptr && slots->row_panel != nullptr;
    const bool has_c = p.c.data != nullptr || p.after == nullptr || p.after->on_tile == nullptr;
    return {.a = {p.m, p.a.rs, p.a.cs, has_c ? p.c.rs : 1, p.a_traits.stored != part::whole,
                  p.a_traits.packed != nullptr},
            .b = {p.n, p.b.cs, p.b.rs, has_c ? p.c.cs : 1, p.b_traits.stored != part::whole,
                  p.b_traits.packed != nullptr},
            .k = p.k,
            .element_bytes = sizeof(T),
            .sum_bytes = sizeof(sum_t<T>),
            .parts = parts<T>,
            .triangle = p.updated != part::whole,
            .masks_diagonal = p.updated != part::whole && !p.mirrored_product,
            .has_epilogue = p.after != nullptr,
            .has_c = has_c,
            .mr = kernel.mr,
            .nr = kernel.nr,
            .lanes = has_direct ? slots->lanes : std::max(kernel.mr / 3, 1),
            .group = slots != nullptr ? slots->a_format.group : 1,
            .has_direct = has_direct,
            .has_fold = slots != nullptr && slots->fold != nullptr,
            .limits = r.tuning->get<T>().blocks,
            .r = r};
}

}  // namespace

template <class T>
plan make_plan(const problem<T>& p, const resources& r) noexcept {
    const tuned_kernel<T>& tuned = r.tuning->get<T>();
    const prepacked<T>* packed = p.a_traits.packed != nullptr ? p.a_traits.packed : p.b_traits.packed;
    plan how;
    how.by_companion = std::is_same_v<T, bfloat16> && tuned.kernel->slots->a_format.group > 1 &&
                       packed == nullptr && r.forced.route != path::packed &&
                       std::min(p.m, p.n) <= thresholds::grouped_min_extent;
    const gemm_kernel<T>& kernel = how.by_companion ? *tuned.companion : *tuned.kernel;
    how.kernel_name = kernel.name;
    how.mr = kernel.mr;
    how.nr = kernel.nr;
    if (p.m == 0 || p.n == 0 || (is_plain(p) && try_plan_tiny<T>(how, p, r))) return how;

    shape s = shape_of(p, kernel, r);
    choose(how, s, packed != nullptr ? packed->kc : 0);
    how.unblocked = is_plain(p) && is_unblocked(how);
    return how;
}

plan shrunk(plan how) noexcept {
    how.threads = how.teams = 1;
    how.sharing = split::blocks;
    how.task_m = how.blocks.mc = how.mr;
    how.task_n = how.blocks.nc = how.nr;
    return how;
}

const char* name_of(path route) noexcept {
    static constexpr const char* names[] = {"automatic", "scale", "tiny",   "direct",
                                            "stream",    "dot",   "packed", "triangular"};
    return names[static_cast<int>(route)];
}

const char* name_of(split sharing) noexcept {
    static constexpr const char* names[] = {"automatic", "blocks", "shared-b", "depth"};
    return names[static_cast<int>(sharing)];
}

template plan make_plan(const problem<float>&, const resources&) noexcept;
template plan make_plan(const problem<double>&, const resources&) noexcept;
template plan make_plan(const problem<cfloat>&, const resources&) noexcept;
template plan make_plan(const problem<cdouble>&, const resources&) noexcept;
template plan make_plan(const problem<bfloat16>&, const resources&) noexcept;
template plan make_plan(const problem<int8>&, const resources&) noexcept;

}  // namespace pentad::detail
