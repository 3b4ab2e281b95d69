// The five loops around the microkernel.
//
// A large product reads each element many times, so the loops copy blocks of A and B into the order in which
// the microkernel reads them, each sized for one cache. The price is the copy, which a thin product cannot
// repay.
//
// They serve every product. A symmetric operand changes how panels are packed (packer), a triangular C which
// tiles there are (job::rows_in), and a diagonal or an epilogue how a tile is stored (tile_queue). In trmm a
// triangle changes all three, and the order of the blocks, so that C is packed before it is overwritten.
#pragma once

#include "frame/loops/prepack.hpp"
#include "frame/loops/tile_queue.hpp"

namespace pentad::detail {

/// A block of an operand as micropanels, each packed just before its first use, while it is still wanted in
/// cache.
class panels {
public:
    /// `at_once` rows or columns are packed together.
    panels(const packer& source, std::byte* buffer, range extent, range depth, index_t at_once)
        : source_(source),
          buffer_(buffer),
          first_(buffer),
          stride_(source.panel_bytes(depth.size())),
          extent_(extent),
          depth_(depth),
          at_once_(at_once),
          packed_until_(extent.first) {
        if (const prepacked* packed = source.source().packed;
            packed != nullptr && packed->decode == nullptr) {
            first_ = panel_of(*packed, extent.first, depth);
            packed_until_ = extent.last;
        }
    }

    /// Panels that another task has packed.
    static panels ready(const packer& source, std::byte* buffer, range extent, range depth) {
        panels all(source, buffer, extent, depth, 0);
        all.packed_until_ = extent.last;
        return all;
    }

    range extent() const { return extent_; }
    range depth() const { return depth_; }
    index_t stride() const { return stride_; }
    const std::byte* first() const { return first_; }

    [[gnu::always_inline]] void need(index_t index) {
        if (index >= packed_until_) pack_through(index);
    }

private:
    [[gnu::noinline]] void pack_through(index_t index) {
        const range more = extent_ & range{packed_until_, index + at_once_};
        source_.pack(buffer_ + (more.first - extent_.first) / source_.width() * stride_, more, depth_);
        packed_until_ = more.last;
    }

    const packer& source_;
    std::byte* buffer_;
    const std::byte* first_;
    index_t stride_;
    range extent_, depth_;
    index_t at_once_, packed_until_;
};

template <class Sum>
class five_loops {
public:
    five_loops(const job<Sum>& work, arena& memory)
        : work_(work),
          a_(work, factor::a),
          b_(work, factor::b),
          a_buffer_(memory.take<std::byte>(a_.bytes(work.how.blocks.mc, work.longest_k_block()))),
          b_buffer_(memory.take<std::byte>(work.how.sharing == split::shared_b
                                               ? 0
                                               : b_.bytes(work.how.blocks.nc, work.longest_k_block()))),
          queue_(work, memory.take<Sum>(work.updated == part::whole ? 0 : work.by().mr * work.by().nr)) {}

    /// The last tile waits for `flush`, so that its hints can point into the next problem of a batch.
    void run(const region<Sum>& task) {
        const auto [mc, kc, nc] = work_.how.blocks;
        a_.point_at(work_.a.data), b_.point_at(work_.b.data);
        const bool backwards = work_.runs_backwards();
        for (const range jc :
             blocks_in_order(task.cols, nc, backwards)) {  // loop 5: a panel of B stays in L3
            for (const range pc : blocks_in_order(task.depth, kc, backwards)) {  // loop 4: one k block
                panels b = pack_b(jc & work_.cols_at(pc), pc);
                const range rows = task.rows & work_.rows_at(pc);
                for (const range ic : blocks(rows, mc))  // loop 3: a block of A stays in L2
                    macrokernel(pack_a(ic, pc), b, task);
            }
        }
    }

    void macrokernel(panels a, panels& b, const region<Sum>& task) {
        if (work_.whole_blocks != nullptr) return work_.whole_blocks->multiply(a, b);
        const index_t mr = work_.by().mr;
        const std::byte* b_panel = b.first();
        queue_.enter();
        for (const range jr : blocks(b.extent(), work_.by().nr)) {  // loop 2: a micropanel stays in L1
            const range wanted = work_.rows_in(jr);
            const index_t above_diagonal = work_.above_diagonal(jr, a.depth());
            const std::byte* a_panel = a.first();
            for (index_t i = a.extent().first; i < a.extent().last;
                 i += mr, a_panel += a.stride()) {  // loop 1: a tile of C stays in registers
                const range ir = a.extent() & range{i, i + mr};
                if ((ir & wanted).empty()) continue;
                queue_.push({a_panel, b_panel, task.c_at(ir.first, jr.first), task.c.cs, ir, jr, a.depth()});
                a.need(ir.first);
                b.need(jr.first);
                const index_t alike = queue_.push_alike(std::min(a.extent().last, above_diagonal) - ir.last,
                                                        a.stride(), b.stride());
                i += alike * mr, a_panel += alike * a.stride();
            }
            b_panel += b.stride();
        }
    }

    void flush() { queue_.flush(); }

    panels pack_a(range rows, range depth) const { return {a_, a_buffer_, rows, depth, work_.how.blocks.mc}; }
    const packer& b_packer() const { return b_; }

private:
    /// Where B runs along n, enough panels are packed together to read whole cache lines.
    panels pack_b(range cols, range depth) const {
        constexpr index_t run_bytes = 8 * cache_line;
        const index_t at_once = work_.b.rs == 1 ? 1 : run_bytes / work_.b.type.bytes;
        return {b_, b_buffer_, cols, depth, round_up(at_once, work_.by().nr)};
    }

    const job<Sum>& work_;
    packer a_, b_;
    std::byte* a_buffer_;
    std::byte* b_buffer_;
    tile_queue<Sum> queue_;
};

}  // namespace pentad::detail
