// A step is one packed panel of B: a pair (jc, pc). Its tasks pack a slice of it, or multiply a block of A by
// it. The list runs
//
//     pack 0 | multiply 0, first half | pack 1 | multiply 0, second half | multiply 1, first half | pack 2 |
//     ...
//
// so whatever a task depends on lies half a step back, and is finished by the time that it is claimed. Two
// buffers for B are then enough.
#include "frame/loops/shared_b.hpp"

#include <memory>

#include "frame/loops/five_loops.hpp"
#include "frame/runtime/placement.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/team.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

/// The columns of C that belong to the threads of one last-level cache.
template <class Sum>
class team {
public:
    team(const job<Sum>& work, range cols, std::byte* ring, index_t panel_bytes,
         std::span<task_list::seat> seats)
        : work_(work),
          how_(work.how),
          cols_(cols),
          ring_(ring),
          panel_bytes_(panel_bytes),
          k_blocks_(ceil_div(work.k, how_.blocks.kc)),
          steps_(ceil_div(std::max<index_t>(cols.size(), 0), how_.blocks.nc) * k_blocks_),
          across_(ceil_div(how_.blocks.nc, how_.task_n)),
          multiplies_(ceil_div(work.m, how_.task_m) * across_),
          packs_(work.b.packed != nullptr ? 0 : 2 * ceil_div(how_.threads, how_.teams)),
          uncut_(steps_ == 0 ? 0
                             : packs_ + steps_ * period() -
                                   std::min<index_t>(how_.threads, multiplies_ - first_half())),
          tasks_(steps_ == 0 ? 0 : uncut_ + (packs_ + steps_ * period() - uncut_) * pieces, seats) {}

    void help(int member, five_loops<Sum>& loops) {
        for (index_t claimed = 0; (claimed = tasks_.claim(member)) >= 0;) {
            const bool cut = claimed >= uncut_;
            const index_t task = cut ? uncut_ + (claimed - uncut_) / pieces : claimed;
            if (task < packs_) {
                pack(loops, 0, task);
                continue;
            }
            const index_t step = (task - packs_) / period();
            const index_t place = (task - packs_) % period();
            const index_t step_start = task - place;
            if (place >= first_half() && place < first_half() + packs_) {
                if (step + 1 == steps_) continue;
                tasks_.wait_through(step_start - 1);  // the last use of that buffer
                pack(loops, step + 1, place - first_half());
            } else {
                const index_t last_pack =
                    step == 0 ? packs_ - 1 : step_start - period() + first_half() + packs_ - 1;
                tasks_.wait_through(
                    std::max(last_pack, task - period()));  // and the same block of C, a step ago
                multiply(loops, step, place < first_half() ? place : place - packs_,
                         cut ? (claimed - uncut_) % pieces : -1);
            }
        }
    }

private:
    /// The last tasks are cut into pieces, so that the threads end together.
    static constexpr index_t pieces = 6;

    index_t period() const { return multiplies_ + packs_; }
    index_t first_half() const { return multiplies_ / 2; }
    range cols_of(index_t step) const { return cols_.block(step / k_blocks_, how_.blocks.nc); }
    range depth_of(index_t step) const { return range{0, work_.k}.block(step % k_blocks_, how_.blocks.kc); }
    range slice(range cols, index_t number, index_t count) const {
        return cols.block(number, round_up(ceil_div(cols.size(), count), how_.by->nr));
    }

    std::byte* packed_at(const packer& b, index_t step, index_t column) const {
        return ring_ + step % 2 * panel_bytes_ + b.bytes(column - cols_of(step).first, depth_of(step).size());
    }

    void pack(const five_loops<Sum>& loops, index_t step, index_t number) const {
        const range cols = slice(cols_of(step), number, packs_);
        if (!cols.empty())
            loops.b_packer().pack(packed_at(loops.b_packer(), step, cols.first), cols, depth_of(step));
    }

    void multiply(five_loops<Sum>& loops, index_t step, index_t block, index_t piece) const {
        if (work_.updated == part::lower) block = multiplies_ - 1 - block;  // the longest rows first
        const range rows = range{0, work_.m}.block(block / across_, how_.task_m);
        range cols = cols_of(step).block(block % across_, how_.task_n);
        if (piece >= 0 && !cols.empty()) cols = slice(cols, piece, pieces);
        if (cols.empty()) return;
        auto b = panels::ready(loops.b_packer(), packed_at(loops.b_packer(), step, cols.first), cols,
                               depth_of(step));
        loops.macrokernel(loops.pack_a(rows, depth_of(step)), b, work_.part_of_c(rows, cols));
        loops.flush();
    }

    const job<Sum>& work_;
    const plan& how_;
    range cols_;
    std::byte* ring_;
    index_t panel_bytes_;
    index_t k_blocks_, steps_;
    index_t across_, multiplies_, packs_;  // tasks in one step
    index_t uncut_;
    task_list tasks_;
};

}  // namespace

template <class Sum>
bool run_with_shared_b(const job<Sum>& work, executor* threads) noexcept {
    const plan& how = work.how;
    arena one_thread;
    const index_t panel_bytes =
        five_loops<Sum>(work, one_thread).b_packer().bytes(how.blocks.nc, work.longest_k_block());
    const auto own_bytes = static_cast<index_t>(one_thread.used());

    team<Sum>* teams = nullptr;
    task_list::seat* seats = nullptr;
    std::byte* rings = nullptr;
    std::byte* own = nullptr;
    const auto lay_out = [&](arena memory) {
        rings = memory.take<std::byte>(2 * panel_bytes * how.teams);
        own = memory.take<std::byte>(own_bytes * how.threads);
        teams = memory.take<team<Sum>>(how.teams);
        seats = memory.take<task_list::seat>(how.teams * how.threads);
        return memory.used();
    };
    const workspace memory(lay_out(arena()));
    if (memory.data() == nullptr) return false;
    lay_out(arena(memory.data()));

    std::uninitialized_default_construct_n(seats, how.teams * how.threads);
    const index_t team_cols = round_up(ceil_div(work.n, how.teams), how.by->nr);
    for (index_t t = 0; t < how.teams; ++t) {
        std::construct_at(teams + t, work, range{0, work.n}.block(t, team_cols), rings + 2 * t * panel_bytes,
                          panel_bytes, std::span(seats + t * how.threads, how.threads));
    }

    auto member_work = [&](int member) {
        arena buffers(own + member * own_bytes);
        five_loops<Sum> loops(work, buffers);
        const int home = how.teams == 1 ? 0 : l3_group_of_this_thread();
        for (int t = 0; t < how.teams; ++t) teams[(home + t) % how.teams].help(member, loops);
    };
    run_team(how.threads, threads, how.brief, member_work);
    return true;
}

#define PENTAD_INSTANTIATE(Sum) template bool run_with_shared_b(const job<Sum>&, executor*) noexcept;
PENTAD_FOR_EACH_SUM_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
