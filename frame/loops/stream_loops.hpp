// The loops of the stream path: a large A passes once, down its columns, against a small packed B.
#pragma once

#include "frame/loops/packing.hpp"

namespace pentad::detail {

template <class Sum>
class stream_loops {
public:
    stream_loops(const job<Sum>& work, arena& memory)
        : work_(work),
          b_(work, factor::b),
          b_buffer_(memory.take<std::byte>(b_.bytes(work.how.blocks.nc, work.longest_k_block()))),
          paused_(memory.take<Sum>(work.how.blocks.mc * work.how.blocks.nc * parts<Sum>)) {}

    void run(const region<Sum>& task) {
        const auto [mc, kc, nc] = work_.how.blocks;
        b_.point_at(work_.b.data);
        for (const range jc : blocks(task.cols, nc)) {
            for (const range pc : blocks(task.depth, kc)) {
                b_.pack(b_buffer_, jc, pc);
                for (const range ic : blocks(task.rows, mc)) multiply(task, ic, jc, pc);
            }
        }
    }

    void flush() {}

private:
    void multiply(const region<Sum>& task, range rows, range cols, range depth) const {
        const method& by = work_.by();
        const auto* const b = reinterpret_cast<const Sum*>(b_buffer_);
        const index_t b_stride = b_.panel_bytes(depth.size()) / index_t{sizeof(Sum)};
        const product<Sum> p{0,
                             0,
                             depth.size(),
                             {nullptr, 1, work_.a.cs},
                             {nullptr, by.nr, 1},
                             task.c,
                             work_.alpha,
                             work_.beta_at(depth.first),
                             work_.a.conjugate,
                             work_.b.conjugate};

        const range rest{rows.last - rows.size() % by.mr, rows.last};
        work_.tiles().stream(p, {work_.a.at(rows.first, depth.first), b, task.c_at(rows.first, cols.first),
                                 rest.first - rows.first, cols.size(), b_stride, work_.how.k_run, paused_,
                                 work_.how.prefetch_a, work_.how.a != a_access::in_place});
        const Sum* b_panel = b;
        for (const range jr : blocks(rest.empty() ? range{} : cols, by.nr)) {
            work_.tiles().row_panel(p, work_.a.at(rest.first, depth.first), b_panel,
                                    task.c_at(rest.first, jr.first), rest.size(), jr.size());
            b_panel += b_stride;
        }
        if (work_.after != nullptr && depth.last == work_.k)
            work_.finish(task.c_at(rows.first, cols.first), task.c.cs, rows, cols);
    }

    const job<Sum>& work_;
    packer b_;
    std::byte* b_buffer_;
    Sum* paused_;
};

}  // namespace pentad::detail
