// A long k on several threads. Each k block is summed apart from C, and the sums are folded in as the tiles
// would have folded them. `depth_schedule` has the order of the tasks.
#pragma once

#include "frame/loops/serial.hpp"
#include "frame/loops/staging.hpp"
#include "frame/runtime/member_memory.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/team.hpp"

namespace pentad::detail {

template <class Sum>
class depth_split {
public:
    explicit depth_split(const job<Sum>& work)
        : work_(work), apart_(work), schedule_(work.how, work.extents()), ld_(padded_stride<Sum>(work.m)) {
        apart_.alpha = apart_.beta = Sum{1};
        apart_.after = nullptr;
        apart_.output.hermitian = false;  // a complex alpha has yet to meet the imaginary part
        apart_.how.stage_c = false;
    }

    /// Returns false, with nothing done, if there is no workspace to be had.
    bool run(executor* threads) {
        const plan& how = work_.how;
        task_list::mark* marks = nullptr;
        const auto lay_out = [&](arena memory) {
            sums_ = memory.take<Sum>((schedule_.buffers() + (how.stage_c ? 1 : 0)) * ld_ * work_.n);
            marks = memory.take<task_list::mark>(task_list::marks_for(how.threads));
            return memory.used();
        };
        const workspace shared(lay_out(arena()), workspace::all_nodes);
        const member_memory own(bytes_per_thread(apart_), how.threads);
        if (shared.data() == nullptr || own.is_missing()) return false;
        lay_out(arena(shared.data()));

        task_list tasks(schedule_.size(), how.threads, marks);
        auto member_work = [&](int member) {
            own.lend_to(member, [&](std::byte* buffers) {
                task_list::cursor mine(tasks, member);
                for (index_t number = 0; (number = mine.claim()) >= 0;) {
                    const task next = schedule_[number];
                    tasks.wait_through(next.waits_through);
                    if (next.does == task::kind::multiply) multiply(next, buffers);
                    if (next.does == task::kind::fold) fold(next);
                }
            });
        };
        run_team(how.threads, threads, how.brief, member_work);
        return true;
    }

private:
    strided<Sum> part_of(index_t buffer, const task& of) const {
        return strided<Sum>{sums_ + buffer * ld_ * work_.n, 1, ld_}.from(of.rows.first, of.cols.first);
    }

    void multiply(const task& next, std::byte* buffers) const {
        blocks rest(next.depth, work_.how.blocks.kc);
        compute_regions(apart_, buffers, true, [&](region<Sum>& one) {
            if (!(rest != nullptr)) return false;
            const range depth = *rest;
            one = {next.rows, next.cols, depth, part_of(schedule_.buffer_of(depth.first), next)};
            for (index_t j = 0; j < next.cols.size(); ++j) clear_for_sums(one.c.at(0, j), next.rows.size());
            ++rest;
            return true;
        });
    }

    /// Other cores wrote them, and they are too short for the hardware to follow.
    void prefetch_small_sums(const task& next) const {
        constexpr index_t line = cache_line / sizeof(Sum);
        index_t lines_left = 256;
        for (const range depth : blocks(next.depth, work_.how.blocks.kc)) {
            const strided<Sum> sums = part_of(schedule_.buffer_of(depth.first), next);
            for (index_t j = 0; j < next.cols.size(); ++j) {
                for (index_t i = 0; i < next.rows.size(); i += line) __builtin_prefetch(sums.at(i, j));
                if ((lines_left -= ceil_div(next.rows.size(), line)) <= 0) return;
            }
        }
    }

    /// If C must pass through a buffer, that is the one after the sums.
    void fold(const task& next) const {
        const strided<Sum> c = work_.part_of_c(next.rows, next.cols).c;
        const bool is_staged = work_.how.stage_c;
        const strided<Sum> total = is_staged ? part_of(schedule_.buffers(), next) : c;
        if (is_staged && next.depth.first == 0 && work_.beta != Sum{})
            copy_updated(work_, total, c, next.rows, next.cols);
        prefetch_small_sums(next);
        for (const range depth : blocks(next.depth, work_.how.blocks.kc))
            fold_updated(work_, total, part_of(schedule_.buffer_of(depth.first), next), next.rows, next.cols,
                         work_.beta_at(depth.first));
        if (next.depth.last < work_.k) return;
        if (work_.after != nullptr) work_.finish(total.data, total.cs, next.rows, next.cols);
        if (is_staged && c.data != nullptr) copy_updated(work_, c, total, next.rows, next.cols);
    }

    const job<Sum>& work_;
    job<Sum> apart_;
    depth_schedule schedule_;
    index_t ld_;
    Sum* sums_ = nullptr;
};

}  // namespace pentad::detail
