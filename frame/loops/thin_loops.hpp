// The loops of the thin path: a narrow A passes once, where it lies, against a few packed columns of B.
#pragma once

#include "frame/loops/prepack.hpp"

namespace pentad::detail {

template <class Sum>
class thin_loops {
public:
    thin_loops(const job<Sum>& work, arena& memory)
        : work_(work),
          by_columns_(work.a.packed == nullptr && work.a.cs != 1),
          input_(by_columns_ ? work.by().thin_for_columns : work.by().thin),
          paused_(memory.take<Sum>(
              by_columns_ ? round_up(work.how.blocks.mc, cache_line) * (work.how.blocks.nc + 1) : 0)),
          b_buffer_(memory.take<std::byte>(panel_bytes(input_.format,
                                                       round_up(work.how.blocks.nc + 1, work.by().nr),
                                                       std::min(work.k, work.how.k_run)))),
          unit_(work.by()) {}

    void run(const region<Sum>& task) {
        const operand& b = work_.b;
        unit_.enter();
        for (const range jc : blocks(task.cols, work_.how.blocks.nc)) {
            for (const range pc : blocks(task.depth, work_.how.k_run)) {
                input_.pack({b_buffer_, b.from(pc.first, jc.first).transposed(), jc.size(), pc.size(),
                             b.is_unsigned});
                for (const range ic : blocks(task.rows, work_.how.blocks.mc)) multiply(task, ic, jc, pc);
            }
        }
    }

    void flush() {}

private:
    void multiply(const region<Sum>& task, range rows, range cols, range depth) {
        const operand& a = work_.a;
        const tile_set<Sum>& tiles = work_.tiles();
        const auto tile = a.packed != nullptr ? tiles.thin_by_panels
                          : by_columns_       ? tiles.thin_by_columns
                                              : tiles.thin_by_rows;
        Sum* const c = task.c_at(rows.first, cols.first);
        tile({.m = rows.size(),
              .n = cols.size(),
              .k = depth.size(),
              .kc = work_.how.blocks.kc,
              .a = block_of_a(rows, depth),
              .b = b_buffer_,
              .c = c,
              .ldc = task.c.cs,
              .alpha = work_.alpha,
              .beta = work_.beta_at(depth.first),
              .a_is_unsigned = a.is_unsigned,
              .b_is_unsigned = work_.b.is_unsigned,
              .a_zero = a.zero_point,
              .b_zero = work_.b.zero_point,
              .paused = paused_});
        if (work_.after != nullptr && depth.last == work_.k) work_.finish(c, task.c.cs, rows, cols, unit_);
    }

    strided<const void> block_of_a(range rows, range depth) const {
        const prepacked* packed = work_.a.packed;
        if (packed == nullptr) return work_.a.from(rows.first, depth.first);
        return {panel_of(*packed, rows.first, depth),
                panel_bytes(packed->format, packed->width, depth.size()), 0};
    }

    const job<Sum>& work_;
    bool by_columns_;
    const thin_input& input_;
    Sum* paused_;
    std::byte* b_buffer_;
    unit_hold unit_;
};

}  // namespace pentad::detail
