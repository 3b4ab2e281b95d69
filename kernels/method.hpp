// A method: one way to multiply one kind of product, and all that the rest of Pentad knows about it.
//
// Instructions differ in the types that they take, the layouts that they want and the order in which they
// sum. A method states those things as data, so that the planner and the loops need no case for any of them.
// It must have a microkernel, and may offer tiles for other paths. The price is a call through a pointer for
// each tile.
#pragma once

#include "kernels/epilogue.hpp"
#include "kernels/tile_arguments.hpp"

namespace pentad::detail {

/// Copies an m x n matrix to columns of sums that are `ld` apart. By value, `from` would be copied on the
/// stack in wider pieces than it was written in, which stalls.
using copier = void (*)(void* to, index_t ld, const strided<const void>& from, index_t m, index_t n);
using panel_packer = void (*)(const pack_args&);

/// What is done to sums besides multiplying. It does not depend on the method, so a config has one set for
/// each type of sum.
struct sum_kernels {
    int lanes = 0;       // elements in a vector
    int panel_rows = 0;  // of the triangular tiles
    copier copy = nullptr;
    void (*finish)(const finish_args&) = nullptr;
    /// Copies the n x n square from (first, first) on of a symmetric or Hermitian x, with both its triangles.
    void (*mirror)(void* to, index_t ld, const operand& x, index_t first, index_t n) = nullptr;
};

template <class Sum>
struct typed_sum_kernels : sum_kernels {
    void (*fold)(const fold_args<Sum>&) = nullptr;
    void (*solve)(const triangle_args<Sum>&, index_t rows) = nullptr;
    void (*multiply_triangle)(const triangle_args<Sum>&, index_t rows) = nullptr;
    /// The same up to `small_triangle_order`, for any number of rows that are any stride apart.
    void (*solve_small)(const triangle_args<Sum>&, index_t rows, index_t rs) = nullptr;
    void (*multiply_small_triangle)(const triangle_args<Sum>&, index_t rows, index_t rs) = nullptr;
    bool (*are_finite)(const Sum*, index_t count) = nullptr;  // raises no flag
};

enum class sum_order : std::uint8_t {
    fused_chain,    // one chain of FMAs for each k block, which is what portable bits need
    unfused_chain,  // the same, but a multiply-add rounds twice
    own,            // the instruction's
    exact,          // nothing is rounded
    winograd,       // some pairs of steps are one FMA; only for a normwise error
};

/// How a method takes A, or B.
struct method_input {
    panel_format format = {};
    /// Null for plain panels of an input that has the type of the sums.
    panel_packer pack = nullptr;
    /// For the direct and dot tiles. They read a B of another type than the sums only as such a copy.
    copier copy = nullptr;
    /// For an A that the direct or thin tiles convert as they load it: panels whose elements keep their size.
    /// It is prepacked so, which leaves less memory to stream.
    panel_packer pack_as_is = nullptr;
    panel_format format_as_is = {};
    /// Makes one micropanel for the microkernel from one of those.
    void (*widen)(std::byte* to, const std::byte* as_is, index_t k) = nullptr;
    element_type type = {};  // set by make_method
};

/// How the thin tiles take B: as one panel, with room for one more column and then for a multiple of NR.
struct thin_input {
    panel_format format = {};
    panel_packer pack = nullptr;
    int most_cols = 0;  // past which the five loops repay packing A
};

/// What a unit held before a method set it up.
struct unit_state {
    std::byte bytes[64];
};

struct method {
    const char* name = "";
    cpu_features needs = cpu_features::none;
    int mr = 0, nr = 0;
    int lanes = 1;    // rows of a tile in one register
    int tallest = 0;  // rows of a row panel, if those may be more than MR
    method_input a = {}, b = {};
    thin_input thin = {}, thin_for_columns = {};  // the latter for `thin_by_columns`
    sum_order order = sum_order::fused_chain;

    /// What the planner compares: real multiply-adds, and the time of `enter` and `leave` together. A method
    /// that states no speed is compared with none, and takes every product of its kind.
    int macs_per_cycle = 0, entry_cycles = 0;
    int least_cols = 1;      // fewer take as long as these
    blocksizes blocks = {};  // zeros leave them to the row and the cache model

    /// `enter` runs on a thread before its microkernel and thin tiles, and `leave` after them. A callback
    /// runs outside such a pair, as it may use the same unit.
    void (*enter)(unit_state& found) = nullptr;
    void (*leave)(const unit_state& found) = nullptr;

    /// Those of the same instruction set, which a config takes along with the method.
    const sum_kernels* sums = nullptr;
    /// The released descriptor that this was adapted from, if any.
    const void* descriptor = nullptr;
    element_type sum = {};  // set by make_method
};

template <class Sum>
struct typed_method;

/// A method's tiles. Only `run` is required, and a path is taken only if its tiles are there.
template <class Sum>
struct tile_set {
    /// Multiplies at the given addresses, with the strides, scalars and k of the first argument.
    using unpacked = void (*)(const product<Sum>&, const void* a, const Sum* b, Sum* c, index_t m,
                              index_t n) noexcept;

    /// The microkernel. Whatever the type of the pointers, the panels are as the method's packers made them.
    void (*run)(const tile_args<Sum>&, const auxinfo_t&) = nullptr;
    /// The same, for one of several tiles that meet the same B. Each prefetches `b_share` bytes of a later
    /// micropanel, from `b_next` on, so that it arrives at an even pace.
    void (*run_paced)(const tile_args<Sum>&, const auxinfo_t&, index_t b_share) = nullptr;
    /// Rounds as `run` does. With it, threads may split k.
    void (*fold)(const fold_args<Sum>&) = nullptr;
    /// A whole product with k at most KC, and a unit row stride in C.
    void (*tiny)(const product<Sum>&) noexcept = nullptr;
    /// Any m and n, with unit row strides in A and C. With more rows than a tile has, they run down the
    /// columns.
    unpacked row_panel = nullptr;
    /// The first tile of a row panel of at least one vector and 8 columns, which leaves A at `copy` with
    /// columns MR apart, or `tallest` if it is taller. Returns the columns that it did.
    index_t (*copying_tile)(const product<Sum>&, const Sum* a, const Sum* b, Sum* c, index_t m,
                            Sum* copy) = nullptr;
    /// Some whole micropanels of a prepacked A, if n is small. Returns how many, from the first on, it did.
    index_t (*thin_panels)(const product<Sum>&, const void* a, index_t panel_bytes, const Sum* b, Sum* c,
                           index_t panels, index_t n) noexcept = nullptr;
    /// Takes k, the scalars and the column strides of A and C from the product. It needs `row_panel` too.
    void (*stream)(const product<Sum>&, const stream_args<Sum>&) = nullptr;
    /// Any m and n, with A and B both running along k >= `lanes`, and any strides in C. An `ahead` says that
    /// A is far away.
    unpacked dot = nullptr;
    /// Any m, and up to `most_cols` columns, for an A whose rows are contiguous, whose columns are, or
    /// that is prepacked. The bits are the microkernel's.
    void (*thin_by_rows)(const thin_args<Sum>&) noexcept = nullptr;
    void (*thin_by_columns)(const thin_args<Sum>&) noexcept = nullptr;
    void (*thin_by_panels)(const thin_args<Sum>&) noexcept = nullptr;
    /// Whose `row_panel`, `dot` and `tiny` read a copy of A, if that has another type than A.
    const typed_method<Sum>* for_copies = nullptr;
};

template <class Sum>
struct typed_method : method {
    tile_set<Sum> tiles;
};

template <class A, class B, class Sum>
constexpr typed_method<Sum> make_method(method facts, tile_set<Sum> tiles) {
    facts.a.type = type_of<A>;
    facts.b.type = type_of<B>;
    facts.sum = type_of<Sum>;
    return {facts, tiles};
}

template <class Sum>
[[gnu::always_inline]] inline const tile_set<Sum>& tiles_of(const method& any) {
    return static_cast<const typed_method<Sum>&>(any).tiles;
}

}  // namespace pentad::detail
