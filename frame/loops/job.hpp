// A problem as the loops see it: turned the way its plan says, with its kernel at hand.
#pragma once

#include <cstddef>

#include "frame/plan/plan.hpp"
#include "frame/plan/range.hpp"

namespace pentad::detail {

inline constexpr index_t cache_line = 64;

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

/// The slots that copy and finish sums of T. Integer sums are moved as if they were floats.
template <class T>
const auto& sum_slots(const config& tuning) {
    return *tuning.get<std::conditional_t<std::is_same_v<T, sum_t<T>>, T, float>>().companion->slots;
}

/// The part of a product that one task computes.
template <class Sum>
struct region {
    range rows, cols, depth;
    strided<Sum> c;  // starts at the region's corner

    Sum* c_at(index_t i, index_t j) const { return c.at(i - rows.first, j - cols.first); }
};

/// How many independent blocks C is cut into.
struct block_grid {
    index_t down, across;

    index_t size() const { return down * across; }
};

template <class T>
struct job : problem<T> {
    using sum = sum_t<T>;

    plan how;
    const config& tuning;
    const gemm_kernel<T>& kernel;

    job(const problem<T>& p, const plan& chosen, const config& tuned)
        : problem<T>(chosen.transpose ? transposed(p) : p),
          how(chosen),
          tuning(tuned),
          kernel(chosen.by_companion ? *tuned.get<T>().companion : *tuned.get<T>().kernel) {
        if (this->m == 1) this->a.rs = this->c.rs = 1;  // a single row is contiguous
    }

    region<sum> part_of_c(range rows, range cols) const {
        return {rows,
                cols,
                {0, this->k},
                this->c.data == nullptr ? this->c : this->c.from(rows.first, cols.first)};
    }

    block_grid grid() const { return {ceil_div(this->m, how.task_m), ceil_div(this->n, how.task_n)}; }

    /// The largest blocks of a triangle go first.
    region<sum> block_of_c(block_grid cuts, index_t number) const {
        const index_t i = number % cuts.down;
        const index_t j = number / cuts.down;
        return part_of_c(
            range{0, this->m}.block(this->updated == part::lower ? cuts.down - 1 - i : i, how.task_m),
            range{0, this->n}.block(this->updated == part::upper ? cuts.across - 1 - j : j, how.task_n));
    }

    index_t longest_k_block() const { return std::min(this->k, how.blocks.kc); }

    /// Beta applies with the first k block only.
    sum beta_at(index_t depth) const { return depth == 0 ? this->beta : sum{1}; }

    /// The rows that are to be updated in at least one of these columns.
    range rows_in(range cols) const {
        return {this->updated == part::lower ? cols.first : 0,
                this->updated == part::upper ? cols.last : this->m};
    }

    bool meets_diagonal(range rows, range cols) const {
        return this->updated != part::whole && !(rows & cols).empty();
    }

    /// Runs the epilogue on a finished tile.
    void finish(sum* tile, index_t ld, range rows, range cols) const {
        const epilogue<sum>& last = *this->after;
        if constexpr (std::is_floating_point_v<sum>) {
            const pointwise<sum>& all = last.builtin;
            if (all.row_bias != nullptr || all.col_bias != nullptr || all.function != activation::none ||
                all.clamps) {
                const auto from = [](const sum* bias, range part) {
                    return bias == nullptr ? bias : bias + part.first;
                };
                sum_slots<T>(tuning).finish({from(how.transpose ? all.col_bias : all.row_bias, rows),
                                             from(how.transpose ? all.row_bias : all.col_bias, cols),
                                             all.function, all.clamps, all.low, all.high, how.transpose},
                                            tile, ld, rows.size(), cols.size());
            }
        }
        if (last.on_tile == nullptr) return;
        if (how.transpose) {
            last.on_tile(last.state, {tile, ld, 1}, cols.size(), rows.size(), cols.first, rows.first);
        } else {
            last.on_tile(last.state, {tile, 1, ld}, rows.size(), cols.size(), rows.first, cols.first);
        }
    }
};

}  // namespace pentad::detail
