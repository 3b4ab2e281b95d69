// A config: the methods, their blocksizes and the planner's thresholds, on one kind of CPU.
//
// No one method is best for every shape, so each kind of product has a short list, from which the planner
// picks. A config is a plain value that owns nothing and needs no heap, so that the first call can make one
// with no memory left. The price is a fixed capacity for each list.
#pragma once

#include <array>
#include <span>

#include "config/thresholds.hpp"
#include "kernels/method.hpp"

namespace pentad::detail {

struct normwise_set;
struct vector_set;
struct weight_set;

/// Bytes of data cache: l1 and l2 for one core, l3 for all the cores that share it.
struct cache_sizes {
    index_t l1 = 0, l2 = 0, l3 = 0;
};

/// The KC of the portable-bits mode. It is part of the documented summation order.
inline constexpr index_t portable_kc = 256;

/// No pair of micropanels is larger, so that one pair always fits the static reserve.
inline constexpr index_t max_micropanel_bytes = index_t{512} * 1024;

/// Which members of its `tile_set` a method has.
struct offered_tiles {
    bool fold = false, tiny = false, row_panel = false, copying_tile = false, stream = false, dot = false;
    bool thin_by_rows = false, thin_by_columns = false, thin_by_panels = false;
};

struct tuned_method {
    const method* by = nullptr;
    /// All positive. MC is a multiple of MR, NC of NR, and KC of the panels' k group.
    blocksizes blocks = {};
    offered_tiles offers = {};
};

/// The methods for one kind of product: one pair of types for A and B, in either order. The first is the
/// fastest on large products. The last needs no permission.
struct method_list {
    std::array<tuned_method, 3> entries = {};
    std::size_t size = 0;
    bool second_is_narrow = false;  // and serves only the products that are bound by their loads and stores

    const tuned_method& first() const { return entries[0]; }
    std::span<const tuned_method> all() const { return {entries.data(), size}; }
    std::span<tuned_method> all() { return {entries.data(), size}; }

    bool takes(element_type a, element_type b) const {
        const method* any = first().by;
        return any != nullptr &&
               ((any->a.type == a && any->b.type == b) || (any->a.type == b && any->b.type == a));
    }
};

/// The thousandths of L2 that a packed block of A fills. Its sets are indexed by physical pages, which fill
/// them unevenly.
inline constexpr index_t usual_a_share = 375;

struct config {
    const char* name = "";
    cache_sizes caches = {};
    index_t a_share = usual_a_share;
    bool portable_bits = false;    // KC is portable_kc, and every method is exact or one chain of FMAs
    bool allows_normwise = false;  // unless a call says otherwise
    thresholds planner = {};
    /// First those of `input_types`, at their ids, and then room for other kinds.
    std::array<method_list, std::size(input_types) + 2> kinds = {};
    std::array<const sum_kernels*, builtin_types> sums = {};  // by the id of their type
    const vector_set* vectors = nullptr;
    const weight_set* weights = nullptr;
    const normwise_set* normwise = nullptr;
    /// Asks the system for features that a process may not use unasked. Null if there is no one to ask.
    bool (*asks_for)(cpu_features needs) noexcept = nullptr;

    /// Asking has lasting effects on a process, so this is only for code that is about to run.
    bool permits(cpu_features needs) const noexcept { return asks_for == nullptr || asks_for(needs); }

    /// The method that operands are prepacked for.
    const tuned_method& first_permitted(const method_list& list) const noexcept {
        const tuned_method* each = &list.first();
        while (each != &list.all().back() && !permits(each->by->needs)) ++each;
        return *each;
    }

    /// Some list must take these types.
    const method_list& methods_for(element_type a, element_type b) const noexcept {
        if (a == b && a.id < std::size(input_types)) [[likely]]
            return kinds[a.id];
        const method_list* kind = &kinds[std::size(input_types)];
        while (!kind->takes(a, b)) ++kind;
        return *kind;
    }

    /// For two matrices of T.
    template <class T>
    const tuned_method& first() const noexcept {
        return kinds[type_of<T>.id].first();
    }

    template <class Sum>
    const typed_sum_kernels<Sum>& sums_of() const noexcept {
        return static_cast<const typed_sum_kernels<Sum>&>(*sums[type_of<Sum>.id]);
    }
};

}  // namespace pentad::detail
