// The cost model: chooses the path, the orientation and the blocks of a product.
//
// Three choices decide the bits: the kernel, KC, and whether dot tiles run. They read only the shape, the
// transposition and the config's kernel and KC. Everything else may also read strides, caches and threads.
#include "frame/plan/plan.hpp"

#include <algorithm>

#include "frame/plan/k_blocks.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/plan/thresholds.hpp"

namespace pentad::detail {
namespace {

using namespace thresholds;

/// One side of a product, as extent x k: A, or B transposed.
struct side {
    index_t extent;
    index_t stride, k_stride;
    index_t c_stride;  // along the same index
    bool mirrored, prepacked;

    bool contiguous() const { return (stride == 1 || extent == 1) && !mirrored; }
    bool runs_along_k() const { return k_stride == 1 && !mirrored && !prepacked; }
    bool contiguous_in_c() const { return c_stride == 1 || extent == 1; }
};

/// What the model needs to know of a problem, whatever its element type.
struct shape {
    side a, b;
    index_t k;
    index_t element_bytes, sum_bytes, parts;
    bool triangle, masks_diagonal, has_epilogue, has_c, tiny_either_way;
};

struct tile_shape {
    index_t mr, nr, lanes, group;
    bool has_direct, has_fold;
    blocksizes blocks;
};

class planner {
public:
    planner(const shape& s, const tile_shape& tile, const resources& r, plan& how)
        : a_(s.a), b_(s.b), s_(s), tile_(tile), caches_(r.tuning->caches), r_(r), how_(how) {}

    void choose(index_t prepacked_kc) {
        const bool dot = s_.k > 0 && wants_dot();
        if (dot ? b_.extent > a_.extent : wants_transpose()) {
            how_.transpose = true;
            std::swap(a_, b_);
        }
        how_.blocks.kc = dot ? dot_k_block() : prepacked_kc > 0 ? prepacked_kc : chain_k_block();
        kc_ = std::max<index_t>(std::min(s_.k, how_.blocks.kc), 1);
        how_.route = s_.k == 0 ? path::scale : dot ? path::dot : chain_route();
        how_.stage_c =
            !s_.has_c || (!a_.contiguous_in_c() && (s_.has_epilogue || s_.triangle || !(dot || s_.k == 0)));

        share(how_,
              {.m = a_.extent,
               .n = b_.extent,
               .k = s_.k,
               .cycles = cycles(a_, b_) * (s_.triangle ? 0.5 : 1),
               .sum_bytes = s_.sum_bytes,
               .row_unit =
                   how_.route == path::packed || a_.prepacked ? tile_.mr : std::max<index_t>(tile_.lanes, 4),
               .triangle = s_.triangle,
               .copies_a = how_.route != path::packed && (!a_.contiguous() || a_leaves_l1()),
               .can_fold = tile_.has_fold && s_.has_c && a_.contiguous_in_c(),
               .limits = tile_.blocks},
              r_);
        if (how_.route == path::packed) {
            choose_packed_blocks();
        } else if (dot) {
            choose_dot_blocks();
        } else if (how_.route == path::stream) {
            choose_stream_blocks();
        } else if (s_.k > 0 && can_descend() && r_.forced.a != a_access::copied_in_first_tile) {
            choose_descending_blocks();
        } else if (s_.k > 0) {
            choose_direct_blocks();
        }
    }

private:
    double bytes(index_t rows, index_t cols) const {
        return static_cast<double>(rows) * static_cast<double>(cols) * static_cast<double>(s_.element_bytes);
    }
    bool is_large(const side& x) const { return !stays_in(caches_.l2, bytes(x.extent, s_.k)); }
    bool a_leaves_l1() const { return kc_ > columns_that_l1_holds(a_.k_stride * s_.element_bytes); }
    bool forced(path route) const { return r_.forced.route == route; }
    bool unforced() const { return forced(path::automatic) || forced(path::tiny); }

    /// The long side must run along k. The short one is copied if it does not, so its strides do not matter.
    bool wants_dot() const {
        if (!tile_.has_direct || r_.tuning->portable_bits || r_.forced.no_dot || s_.masks_diagonal)
            return false;
        const side& wide = b_.extent > a_.extent ? b_ : a_;
        const side& thin = b_.extent > a_.extent ? a_ : b_;
        if (thin.mirrored || thin.prepacked || wide.prepacked || s_.k < tile_.lanes) return false;
        if (!wide.runs_along_k() && wide.extent > 1) return false;
        if (wide.extent == thin.extent && wide.extent > 1 && !thin.runs_along_k())
            return false;  // as it is when transposed
        if (!unforced()) return forced(path::dot);
        return suits_dot(a_.extent, b_.extent, s_.k, tile_.lanes, s_.parts);
    }

    index_t dot_k_block() const {
        index_t kc = even_block(s_.k, std::max(dot_row_bytes / s_.sum_bytes, tile_.lanes), tile_.lanes);
        while (s_.k > kc && s_.k % kc != 0 && s_.k % kc < tile_.lanes) kc += tile_.lanes;
        return kc;
    }

    index_t chain_k_block() const {
        const bool portable = r_.tuning->portable_bits;
        const index_t kc = tile_.blocks.kc;
        const side& wide = b_.extent > a_.extent ? b_ : a_;
        const index_t thin = std::min(a_.extent, b_.extent);
        const bool streams_along_k = tile_.has_direct && wide.runs_along_k() &&
                                     thin <= thin_panels * tile_.mr && wide.extent > 4 * thin;
        const bool doubles =
            streams_along_k && kc * s_.sum_bytes < page_bytes && !portable && !r_.forced.plain_kc;
        return k_block(s_.k, doubles ? 2 * kc : kc, tile_.group, portable);
    }

    /// The time with vectors along `a`.
    double cycles(const side& a, const side& b) const {
        const auto lanes = static_cast<double>(tile_.lanes);
        const auto m = static_cast<double>(a.extent);
        const auto n = static_cast<double>(b.extent);
        const auto k = static_cast<double>(s_.k);
        // One vector of rows has a load for each FMA, and a few columns wait on the FMA's latency.
        const double vectors =
            std::max(static_cast<double>(ceil_div(a.extent, tile_.lanes)), a.extent < tile_.lanes ? 2 : 1.2);
        double total = how_.route == path::dot
                           ? m * n * k * static_cast<double>(s_.parts) / lanes / 2
                           : vectors * std::max(n * static_cast<double>(s_.parts), 2.0) * k / 2;
        if (how_.route != path::dot && !a.contiguous() && !a.prepacked)
            total += transposing_copy_cycles * m * k / lanes;
        if (!b.runs_along_k() && is_large(b)) total += transposing_copy_cycles * n * k / lanes;
        if (is_large(a)) total += fetch_cycles * m * k / lanes;
        if (is_large(b)) total += fetch_cycles * n * k / lanes;
        return total +
               (a.contiguous_in_c() ? plain_copy_cycles : 3 * transposing_copy_cycles) * m * n / lanes;
    }

    bool wants_transpose() const {
        if (a_.prepacked || b_.prepacked) return b_.prepacked;
        if (r_.forced.transpose >= 0) return r_.forced.transpose == 1;
        const bool is_thin = std::min(a_.extent, b_.extent) <= thin_panels * tile_.mr;
        const bool by_layout = s_.has_c && !a_.contiguous_in_c() && b_.contiguous_in_c();
        if (s_.triangle || s_.k == 0 || s_.tiny_either_way || !tile_.has_direct || !is_thin) return by_layout;
        return cycles(b_, a_) < cycles(a_, b_);
    }

    /// The direct tiles need one operand's k block to stay in L2 while the other passes by once.
    bool needs_both_packed() const {
        if (a_.extent <= direct_max_panels * tile_.mr && stays_in(caches_.l2, bytes(a_.extent, kc_) / 2))
            return false;
        return b_.extent > direct_max_cols || !stays_in(caches_.l2, bytes(b_.extent, kc_));
    }

    bool can_descend() const {
        return descends(a_.extent, b_.extent, s_.k, tile_.mr) && !s_.triangle && !a_.prepacked;
    }

    path chain_route() const {
        if (!tile_.has_direct) return path::packed;
        // Prepacked panels that are narrower than the sums are widened as the direct tiles load them.
        if (a_.prepacked && s_.element_bytes < s_.sum_bytes) return path::direct;
        const bool can_stream = a_.contiguous() && !a_.prepacked && !s_.triangle;
        if (forced(path::packed) || forced(path::direct)) return r_.forced.route;
        if (forced(path::stream)) return can_stream ? path::stream : path::direct;
        if (can_descend()) return path::direct;
        if (needs_both_packed()) return path::packed;
        return can_stream && is_large(a_) && a_.extent > tile_.mr && b_.extent * s_.parts <= stream_max_cols
                   ? path::stream
                   : path::direct;
    }

    /// A short k leaves room in L2 for more rows, and C is then walked down longer columns.
    void choose_packed_blocks() {
        const index_t rows = tile_.blocks.mc * std::max<index_t>(tile_.blocks.kc / kc_, 1);
        how_.blocks.mc = even_block(how_.task_m, rows, tile_.mr);
        if (how_.sharing != split::shared_b)
            how_.blocks.nc = even_block(how_.task_n, tile_.blocks.nc, tile_.nr);
    }

    index_t fitting_in(index_t cache_bytes, index_t other_extent, index_t unit) const {
        return std::max(cache_bytes / (other_extent * s_.sum_bytes * unit), index_t{1}) * unit;
    }

    void choose_dot_blocks() {
        how_.copy_b = !b_.runs_along_k() || s_.element_bytes < s_.sum_bytes || r_.forced.copy_b == 1;
        how_.a = a_.runs_along_k() ? a_access::in_place : a_access::copied;
        how_.blocks.nc = std::min(how_.task_n, fitting_in(caches_.l2 / 2, kc_, 1));
        how_.blocks.mc = std::min(how_.task_m, fitting_in(caches_.l2 / 4, how_.blocks.nc, 4));
    }

    void choose_stream_blocks() {
        how_.blocks.nc = even_block(how_.task_n, stream_max_cols * 4, tile_.nr);
        how_.blocks.mc = even_block(
            how_.task_m,
            fitting_in(caches_.l2 / 4, std::min(how_.task_n, how_.blocks.nc) * s_.parts, tile_.mr), tile_.mr);
        const index_t tiles = ceil_div(how_.task_n, tile_.nr);
        const bool in_l3 = stays_in(caches_.l3, bytes(a_.extent, s_.k));
        // A single column is bound by its loads, and the hardware keeps up with L3 unaided.
        how_.prefetch_a = !in_l3 || how_.task_n > 1;
        how_.k_run = tiles > 1 && in_l3 ? columns_from_l3
                     : tiles > 2        ? 2 * columns_from_memory
                                        : columns_from_memory;
    }

    /// A passes through the tiles again for every few columns, so it is kept to L2, or to L1 if they are few.
    void choose_descending_blocks() {
        const bool widens = s_.element_bytes < s_.sum_bytes;
        const bool few_columns = how_.task_n <= copy_a_min_cols;
        const bool a_thrashes = !few_columns && kc_ > columns_from_memory &&
                                (widens || is_large(a_) || aliases_in_l1(a_.k_stride * s_.element_bytes));
        how_.descends = true;
        how_.prefetch_c =
            kc_ >= prefetch_c_min_k && bytes(how_.task_m, how_.task_n) > static_cast<double>(caches_.l2);
        how_.a = !a_.contiguous() ||
                         (r_.forced.a == a_access::automatic ? a_thrashes : r_.forced.a == a_access::copied)
                     ? a_access::copied
                     : a_access::in_place;
        how_.copy_b = b_.mirrored || widens || r_.forced.copy_b == 1;
        how_.blocks.mc =
            even_block(how_.task_m,
                       fitting_in(few_columns && how_.a == a_access::copied ? caches_.l1 / 2 : caches_.l2 / 4,
                                  kc_, tile_.mr),
                       tile_.mr);
        how_.blocks.nc =
            how_.copy_b || s_.has_epilogue
                ? std::min(how_.task_n, fitting_in(caches_.l2 / 4, how_.blocks.mc + kc_, 3 * tile_.nr))
                : how_.task_n;
    }

    void choose_direct_blocks() {
        const index_t m = how_.task_m;
        const index_t n = how_.task_n;
        how_.prefetch_b = is_large(b_) && b_.extent > a_.extent;
        how_.prefetch_a = is_large(a_) && !how_.prefetch_b;
        how_.prefetch_c = !stays_in(caches_.l2, bytes(m, n));
        // Three times NR is a whole number of tiles at every height.
        how_.blocks.nc = even_block(n, fitting_in(caches_.l2 / (how_.prefetch_b ? 6 : 2), kc_, 3 * tile_.nr),
                                    3 * tile_.nr);
        if (how_.blocks.nc > n || (!how_.prefetch_b && stays_in(caches_.l2, bytes(n, kc_))))
            how_.blocks.nc = n;

        const index_t b_stride = b_.k_stride * s_.element_bytes;
        const bool b_aliases = aliases_in_l1(b_stride) && kc_ > columns_that_l1_holds(b_stride);
        const bool b_thrashes = !b_.runs_along_k() && m > tile_.mr && (b_aliases || is_large(b_));
        how_.copy_b = b_.mirrored || s_.element_bytes < s_.sum_bytes ||
                      (r_.forced.copy_b < 0 ? b_thrashes : r_.forced.copy_b == 1);
        how_.a = access_to_a(n);

        how_.blocks.mc = round_up(m, tile_.mr);
        if (how_.blocks.nc < n) {
            how_.blocks.mc = even_block(m, fitting_in(caches_.l2, kc_, tile_.mr), tile_.mr);
        }
    }

    a_access access_to_a(index_t n) const {
        if (!a_.contiguous() && !a_.prepacked) return a_access::copied;
        const bool widens = s_.element_bytes < s_.sum_bytes;
        a_access choice = r_.forced.a;
        if (choice == a_access::automatic) {
            const index_t stride = a_.k_stride * s_.element_bytes;
            const index_t min_cols = aliases_in_l1(stride) || widens ? copy_a_min_cols / 2 : copy_a_min_cols;
            const bool reused = (widens || a_leaves_l1()) && n * s_.parts >= min_cols;
            choice =
                reused && (widens || !a_.prepacked) ? a_access::copied_in_first_tile : a_access::in_place;
        }
        return choice == a_access::copied_in_first_tile && (widens || s_.triangle) ? a_access::copied
                                                                                   : choice;
    }

    side a_, b_;
    const shape& s_;
    const tile_shape& tile_;
    const cache_sizes& caches_;
    const resources& r_;
    plan& how_;
    index_t kc_ = 1;  // of the longest block
};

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
    return plain(p.a_traits) && plain(p.b_traits) && p.updated == part::whole && p.after == nullptr;
}

}  // namespace

template <class T>
plan make_plan(const problem<T>& p, const resources& r) noexcept {
    const tuned_kernel<T>& tuned = r.tuning->get<T>();
    const prepacked<T>* packed = p.a_traits.packed != nullptr ? p.a_traits.packed : p.b_traits.packed;
    plan how;
    how.by_companion = std::is_same_v<T, bfloat16> && tuned.kernel->slots->a_format.group > 1 &&
                       packed == nullptr && r.forced.route != path::packed &&
                       std::min(p.m, p.n) <= grouped_min_extent;
    const gemm_kernel<T>& kernel = how.by_companion ? *tuned.companion : *tuned.kernel;
    how.kernel_name = kernel.name;
    how.mr = kernel.mr;
    how.nr = kernel.nr;
    if (p.m == 0 || p.n == 0) return how;

    const bool small = std::max({p.m, p.n, p.k}) <= tiny_extent && is_plain(p);
    if (is_plain(p) &&
        (r.forced.route == path::tiny || (r.forced.route == path::automatic && !r.forced.all_threads))) {
        how.transpose = p.c.rs != 1;
        if (how.transpose ? is_tiny(transposed(p), tuned) : is_tiny(p, tuned)) {
            how.route = path::tiny;
            how.unblocked = true;
            how.cycles = tiny_call_cycles +
                         static_cast<double>(p.m * p.n * p.k * parts<T>) / (2.0 * kernel.slots->lanes);
            how.task_m = how.blocks.mc = how.transpose ? p.n : p.m;
            how.task_n = how.blocks.nc = how.transpose ? p.m : p.n;
            how.task_k = how.blocks.kc = p.k;
            return how;
        }
        how.transpose = false;
    }

    const kernel_slots<T>* slots = kernel.slots;
    const bool has_direct = slots != nullptr && slots->row_panel != nullptr;
    const tile_shape tile{.mr = kernel.mr,
                          .nr = kernel.nr,
                          .lanes = has_direct ? slots->lanes : std::max(kernel.mr / 3, 1),
                          .group = slots != nullptr ? slots->a_format.group : 1,
                          .has_direct = has_direct,
                          .has_fold = slots != nullptr && slots->fold != nullptr,
                          .blocks = tuned.blocks};
    const bool has_c = p.c.data != nullptr || p.after == nullptr || p.after->on_tile == nullptr;
    const shape s{.a = {p.m, p.a.rs, p.a.cs, has_c ? p.c.rs : 1, p.a_traits.stored != part::whole,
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
                  .tiny_either_way = small};
    planner(s, tile, r, how).choose(packed != nullptr ? packed->kc : 0);
    how.unblocked = is_unblocked(how) && is_plain(p) && std::is_same_v<T, sum_t<T>>;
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
