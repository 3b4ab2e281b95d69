// The five loops on several threads. C is cut into a grid with one part for each L3, and the threads of an L3
// share the packing and the use of their B. `team_schedule` has the order of their tasks.
#include "frame/loops/shared_b.hpp"

#include <array>
#include <memory>

#include "frame/loops/five_loops.hpp"
#include "frame/runtime/member_memory.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/team.hpp"

namespace pentad::detail {
namespace {

class team {
public:
    /// `ring` has room for two panels of B.
    team(const team_schedule& schedule, std::byte* ring, index_t panel_bytes, void* marks)
        : schedule_(schedule),
          ring_(ring),
          panel_bytes_(panel_bytes),
          tasks_(schedule.size(), schedule.threads(), marks) {}

    bool has_tasks() const { return tasks_.has_unclaimed(); }

    template <class Sum>
    void help(int member, const job<Sum>& work, five_loops<Sum>& loops) {
        const packer& b_packer = loops.b_packer();
        task_list::cursor mine(tasks_, member);
        for (index_t number = 0; (number = mine.claim()) >= 0;) {
            const task next = schedule_[number];
            if (next.does == task::kind::nothing) continue;
            tasks_.wait_through(next.waits_through);
            std::byte* const packed =
                ring_ + next.step % 2 * panel_bytes_ +
                b_packer.bytes(next.cols.first - schedule_.cols_of(next.step).first, next.depth.size());
            if (next.does == task::kind::pack_b) {
                b_packer.pack(packed, next.cols, next.depth);
                continue;
            }
            auto b = panels::ready(b_packer, packed, next.cols, next.depth);
            loops.macrokernel(loops.pack_a(next.rows, next.depth), b, work.part_of_c(next.rows, next.cols));
            loops.flush();
        }
    }

private:
    team_schedule schedule_;
    std::byte* ring_;
    index_t panel_bytes_;
    task_list tasks_;
};

}  // namespace

template <class Sum>
bool run_with_shared_b(const job<Sum>& work, executor* threads) noexcept {
    const plan& how = work.how;
    arena one_thread;
    const index_t panel_bytes =
        five_loops<Sum>(work, one_thread).b_packer().bytes(how.blocks.nc, work.longest_k_block());
    const member_memory own(one_thread.used(), how.threads);
    if (own.is_missing()) return false;

    // A team, its marks and its B all lie in the workspace of its node.
    const int nodes = std::min(node_count(), how.teams);
    const auto in_node = static_cast<int>(ceil_div(how.teams, nodes));
    const index_t marks_bytes = task_list::marks_for(static_cast<int>(ceil_div(how.threads, how.teams))) *
                                index_t{sizeof(task_list::mark)};
    const index_t ring_start = round_up(index_t{sizeof(team)} + marks_bytes, cache_line);
    const index_t team_bytes = ring_start + 2 * panel_bytes;
    const bool packs_b = work.b.packed == nullptr || work.b.packed->decode != nullptr;
    std::array<workspace, most_nodes> memory;
    const auto place_of = [&](int t) { return memory[t / in_node].data() + t % in_node * team_bytes; };
    for (int t = 0; t < how.teams; ++t) {
        if (t % in_node == 0) memory[t / in_node] = workspace(in_node * team_bytes, t / in_node);
        if (memory[t / in_node].data() == nullptr) return false;
        std::byte* const place = place_of(t);
        std::construct_at(reinterpret_cast<team*>(place), team_schedule(how, work.extents(), t, packs_b),
                          place + ring_start, panel_bytes, place + sizeof(team));
    }

    auto member_work = [&](int member) {
        own.lend_to(member, [&](std::byte* buffer) {
            arena buffers(buffer);
            five_loops<Sum> loops(work, buffers);
            const int home = how.teams == 1 ? 0 : l3_group_of_this_thread() * how.teams / l3_groups();
            const auto team_of = [&](int t) { return reinterpret_cast<team*>(place_of(t)); };
            const auto has_tasks = [&](int t) { return team_of(t)->has_tasks(); };
            for (int t = 0; !is_called_away(member) &&
                            (t = team_to_help(member, home, how.teams, nodes, has_tasks)) >= 0;)
                team_of(t)->help(member, work, loops);
        });
    };
    run_team(how.threads, threads, how.brief, member_work);
    return true;
}

#define PENTAD_INSTANTIATE(Sum) template bool run_with_shared_b(const job<Sum>&, executor*) noexcept;
PENTAD_FOR_EACH_SUM_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
