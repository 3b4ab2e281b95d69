// The loops of the stream path: a large A passes once, down its columns, against a small packed B.
#pragma once

#include "frame/loops/packing.hpp"

namespace pentad::detail {

template <class T>
class stream_loops {
public:
    using sum = sum_t<T>;

    stream_loops(const job<T>& work, arena& memory)
        : work_(work),
          b_(work, factor::b),
          b_buffer_(memory.take<std::byte>(b_.bytes(work.how.blocks.nc, work.longest_k_block()))),
          paused_(memory.take<sum>(work.how.blocks.mc * work.how.blocks.nc * parts<T>)) {}

    void run(const region<sum>& task) {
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
    void multiply(const region<sum>& task, range rows, range cols, range depth) const {
        const gemm_kernel<T>& kernel = work_.kernel;
        const auto* const b = reinterpret_cast<const sum*>(b_buffer_);
        const index_t b_stride = b_.panel_bytes(depth.size()) / index_t{sizeof(sum)};
        const product<sum> p{0,
                             0,
                             depth.size(),
                             {nullptr, 1, work_.a.cs},
                             {nullptr, kernel.nr, 1},
                             task.c,
                             work_.alpha,
                             work_.beta_at(depth.first),
                             work_.conj_a,
                             work_.conj_b};

        const range rest{rows.last - rows.size() % kernel.mr, rows.last};
        kernel.slots->stream(p, {work_.a.at(rows.first, depth.first), b, task.c_at(rows.first, cols.first),
                                 rest.first - rows.first, cols.size(), b_stride, work_.how.k_run, paused_,
                                 work_.how.prefetch_a});
        const sum* b_panel = b;
        for (const range jr : blocks(rest.empty() ? range{} : cols, kernel.nr)) {
            kernel.slots->row_panel(p, work_.a.at(rest.first, depth.first), b_panel,
                                    task.c_at(rest.first, jr.first), rest.size(), jr.size());
            b_panel += b_stride;
        }
        if (work_.after != nullptr && depth.last == work_.k)
            work_.finish(task.c_at(rows.first, cols.first), task.c.cs, rows, cols);
    }

    const job<T>& work_;
    packer<T> b_;
    std::byte* b_buffer_;
    sum* paused_;
};

}  // namespace pentad::detail
