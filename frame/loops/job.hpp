// A job: a problem as the loops see it, turned the way its plan says, with its method at hand.
//
// This is where the sums get their C++ type back, so each loop is compiled once for each type of sum. A and B
// stay untyped: the loops only work out addresses in them, and the method's packers and tiles read the
// elements. So a method may have any types for them. The price is that no loop can be inlined into a tile.
#pragma once

#include <cstddef>

#include "frame/plan/caches.hpp"
#include "frame/plan/schedule.hpp"
#include "kernels/unit_hold.hpp"

namespace pentad::detail {

/// Columns this far apart start on cache lines, and spread over all the sets of a cache.
template <class T>
index_t padded_stride(index_t rows) {
    constexpr index_t line = cache_line / index_t{sizeof(T)};
    return (ceil_div(rows, line) | 1) * line;
}

/// Hands out consecutive pieces of a workspace. Without one, it only adds up their size.
class arena {
public:
    explicit arena(std::byte* memory = nullptr) : memory_(memory) {}

    template <class T>
    T* take(index_t count) {
        std::byte* const piece = memory_ == nullptr ? nullptr : memory_ + used_;
        used_ += round_up(count * index_t{sizeof(T)}, cache_line);
        return reinterpret_cast<T*>(piece);
    }
    std::size_t used() const { return static_cast<std::size_t>(used_); }

private:
    std::byte* memory_;
    index_t used_ = 0;
};

/// The part of a product that one task computes.
template <class Sum>
struct region {
    range rows, cols, depth;
    strided<Sum> c;  // starts at the region's corner

    Sum* c_at(index_t i, index_t j) const { return c.at(i - rows.first, j - cols.first); }
};

class panels;

/// Takes the place of loops 2 and 1, where a tile has more than one place in C.
struct block_multiplier {
    virtual void multiply(panels& a, panels& b) const = 0;

protected:
    ~block_multiplier() = default;
};

/// All of a job that does not depend on the type of its sums.
struct untyped_job {
    const problem& given;
    plan how;
    const config& tuning;
    const sum_kernels& sums;

    operand a, b;
    operand output;  // C, not turned
    index_t m, n, k;
    part updated;
    bool is_trmm;                // one factor is a triangle, and the other is C itself
    const epilogue* after;       // not null if the sums are not stored
    lookahead* ahead = nullptr;  // the next problem of a batch
    const block_multiplier* whole_blocks = nullptr;

    untyped_job(const problem& p, const plan& chosen, const config& tuned)
        : given(p),
          how(chosen),
          tuning(tuned),
          sums(*tuned.sums[p.sum.id]),
          a(chosen.transpose ? transposed(p.b) : p.a),
          b(chosen.transpose ? transposed(p.a) : p.b),
          output(p.c),
          m(a.rows),
          n(b.cols),
          k(p.k()),
          updated(chosen.transpose ? transposed(p.c.stored) : p.c.stored),
          is_trmm(p.op == operation::trmm),
          after(p.after != nullptr || p.stores_sums() ? p.after : &no_steps) {
        if (m == 1) a.rs = 1;  // a single row is contiguous
    }

    const method& by() const { return *how.by; }
    product_extents extents() const { return {m, n, k, updated}; }
    index_t longest_k_block() const { return std::min(k, how.blocks.kc); }

    /// The rows that are to be updated in at least one of these columns.
    range rows_in(range cols) const {
        return {updated == part::lower ? cols.first : 0, updated == part::upper ? cols.last : m};
    }

    bool meets_diagonal(range rows, range cols) const {
        return updated != part::whole && !(rows & cols).empty();
    }

    /// Where the plain tiles at the top of these columns end.
    index_t above_diagonal(range cols, range depth) const {
        if (is_trmm && a.stored == part::upper) return depth.first;
        return updated == part::upper ? cols.first : m;
    }

    /// The rows and the columns of C that a k block adds to.
    range rows_at(range depth) const { return reached_through(is_trmm ? a.stored : part::whole, depth, m); }
    range cols_at(range depth) const {
        return reached_through(is_trmm ? transposed(b.stored) : part::whole, depth, n);
    }

    /// Whether each part of C needs only the parts before it, so that in place the last must go first.
    bool runs_backwards() const { return is_trmm && (a.stored == part::lower || b.stored == part::upper); }

    /// Whether a tile's k block crosses the diagonal of trmm's triangle.
    bool is_ragged(range rows, range cols, range depth) const {
        return is_trmm && !((a.stored != part::whole ? rows : cols) & depth).empty();
    }

    /// The other triangle of A B holds only values that the operation computes anyway, so computing it in
    /// passing raises no false flag.
    bool has_mirrored_product() const { return is_among(given.op, rank_updates); }

    /// Runs the epilogue on a finished tile.
    void finish(void* tile, index_t ld, range rows, range cols) const {
        if (how.transpose) std::swap(rows, cols);
        const sum_kernels& floats = *tuning.sums[type_of<float>.id];
        sums.finish({*after,
                     {tile, how.transpose ? ld : 1, how.transpose ? 1 : ld},
                     rows.size(),
                     cols.size(),
                     rows.first,
                     cols.first,
                     output,
                     given.alpha,
                     given.beta,
                     floats.finish});
    }

    /// The same between two tiles of a unit, which a callback finds as the program left it.
    void finish(void* tile, index_t ld, range rows, range cols, unit_hold& unit) const {
        if (after->on_tile != nullptr) unit.leave();
        finish(tile, ld, rows, cols);
        unit.enter();
    }

private:
    static constexpr epilogue no_steps = {};

    static range reached_through(part stored, range depth, index_t extent) {
        return {stored == part::lower ? depth.first : 0, stored == part::upper ? depth.last : extent};
    }
};

template <class Sum>
struct job : untyped_job {
    strided<Sum> c;  // its data is null if the sums are not stored
    Sum alpha, beta;

    job(const problem& p, const plan& chosen, const config& tuned)
        : untyped_job(p, chosen, tuned),
          c(chosen.transpose ? p.c.as<Sum>().transposed() : p.c.as<Sum>()),
          alpha(p.stores_sums() ? p.alpha.as<Sum>() : Sum{1}),
          beta(p.stores_sums() ? p.beta.as<Sum>() : Sum{}) {
        if (m == 1) c.rs = 1;
        if (!p.stores_sums()) c.data = nullptr;
    }

    const tile_set<Sum>& tiles() const { return tiles_of<Sum>(by()); }

    region<Sum> part_of_c(range rows, range cols) const {
        return {rows, cols, {0, k}, c.data == nullptr ? c : c.from(rows.first, cols.first)};
    }

    region<Sum> part_of_c(const task& block) const { return part_of_c(block.rows, block.cols); }

    /// Beta applies with the first k block only.
    Sum beta_at(index_t depth) const { return depth == 0 ? beta : Sum{1}; }
};

}  // namespace pentad::detail
