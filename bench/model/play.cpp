#include "bench/model/play.hpp"

#include <cmath>
#include <functional>
#include <optional>
#include <queue>

#include "bench/input_error.hpp"
#include "bench/model/task_time.hpp"
#include "frame/runtime/task_list.hpp"
#include "frame/runtime/task_shares.hpp"

namespace pentad::bench {
namespace {

using namespace detail;

/// One of the engine's lists, and when each of its claimed tasks ends.
struct played_list {
    index_t size;
    std::function<task(index_t)> at;
    index_t lead = INT64_MAX;  // how far past an unfinished task another may begin
    std::vector<double> all_done_at = {};
    queue counter = {};

    double done_through(index_t last) const { return last < 0 ? 0 : all_done_at[last]; }
};

template <class Schedule>
played_list list_of(const Schedule& schedule, index_t lead = INT64_MAX) {
    return {schedule.size(), [schedule](index_t number) { return schedule[number]; }, lead};
}

class player {
public:
    player(const problem& p, const plan& how, const config& tuning, const server& machine, traffic& caches)
        : how_(how), machine_(machine), tuning_(tuning), timer_(p, how_, tuning, machine, caches) {
        const product_extents& of = timer_.extents();
        if (how.sharing == split::shared_b) {
            for (int team = 0; team < how.teams; ++team) {
                const team_schedule schedule(how_, of, team, true);
                lists_.push_back(list_of(schedule, task_list::marks_for(schedule.threads())));
            }
        } else if (how.sharing == split::depth) {
            lists_.push_back(list_of(depth_schedule(how_, of), task_list::marks_for(how.threads)));
        } else {
            lists_.push_back(list_of(block_schedule(how_, of)));
            shares_.emplace(lists_[0].size, how.threads);
        }
        // The system spreads threads over the caches before it fills any.
        std::vector<std::pair<int, const core*>> by_turn;
        std::vector<int> in_l3(machine.l3s);
        for (const core& each : machine.cores) by_turn.emplace_back(in_l3[each.l3]++, &each);
        std::ranges::sort(by_turn);
        for (int i = 0; i < how.threads; ++i) {
            members_.push_back({by_turn[i].second});
            if (shares_) members_.back().cursor.emplace(*shares_, i);
        }
    }

    outcome run(bool is_cold) {
        result_ = {.how = how_, .macs_by_thread = std::vector<double>(members_.size())};
        const auto entry = static_cast<double>(tuning_.planner.tiny_call_cycles);
        due_.emplace(is_cold && how_.brief ? entry : invite({1, how_.threads}, 0, entry, is_cold), 0);
        double callers_end = INFINITY;
        while (!due_.empty()) {
            const auto [now, i] = due_.top();
            due_.pop();
            member& who = members_[i];
            if (i > 0 && !who.has_entered) {
                who.has_entered = true;
                if (now < callers_end)
                    due_.emplace(gate_.serve(now, machine_.costs.update_of_shared_word), i);
            } else if (const std::optional<double> end = take_a_task(i, now)) {
                due_.emplace(*end, i);
            } else if (i == 0) {
                result_.cycles = std::max(result_.cycles, callers_end = now);
            } else {
                result_.cycles = std::max(
                    result_.cycles, gate_.serve(now, machine_.costs.update_of_shared_word) + latency(0, i));
            }
        }
        result_.packed_bytes = timer_.packed_bytes;
        result_.threads_with_work =
            static_cast<int>(std::ranges::count_if(result_.macs_by_thread, [](double x) { return x > 0; }));
        return result_;
    }

private:
    struct member {
        const core* on;
        std::optional<task_shares::cursor> cursor = {};
        int team = -1;
        bool has_entered = false;
    };

    double latency(int i, int j) const {
        return members_[i].on->l3 == members_[j].on->l3 ? machine_.costs.line_in_l3
                                                        : machine_.costs.line_across_l3s;
    }

    /// Returns when the sender has made its offers.
    double invite(member_range members, int sender, double now, bool is_cold) {
        members.hand_out([&](member_range half) {
            const double trip = latency(sender, half.first);
            now += is_cold ? machine_.costs.wake_call : trip;
            const double arrives = now + (is_cold ? static_cast<double>(tuning_.planner.wake_cycles) : trip);
            due_.emplace(invite(half.rest(), half.first, arrives, is_cold), half.first);
        });
        return now;
    }

    /// Returns when it ends, unless none is left.
    std::optional<double> take_a_task(int i, double now) {
        member& who = members_[i];
        if (who.cursor) {
            const index_t number = who.cursor->claim();
            if (number < 0) return std::nullopt;
            return perform(i, lists_[0].at(number), 0, now + machine_.costs.line_in_l3);
        }
        const auto has_tasks = [&](int t) { return std::ssize(lists_[t].all_done_at) < lists_[t].size; };
        if (who.team < 0 || !has_tasks(who.team))
            who.team = team_to_help(i, who.on->l3 * how_.teams / machine_.l3s, how_.teams,
                                    std::min(machine_.nodes, how_.teams), has_tasks);
        if (who.team < 0) return std::nullopt;
        played_list& list = lists_[who.team];
        const index_t number = std::ssize(list.all_done_at);
        const task next = list.at(number);
        now = list.counter.serve(now, machine_.costs.update_of_shared_word);
        const double ready = list.done_through(std::max(next.waits_through, number - list.lead));
        if (ready > now) ++result_.waits, result_.waited_cycles += ready - now;
        const double end = perform(i, next, who.team, ready > now ? ready + machine_.costs.line_in_l3 : now);
        list.all_done_at.push_back(std::max(end, list.done_through(number - 1)));
        return end;
    }

    double perform(int i, const task& next, int team, double start) {
        if (next.does == task::kind::multiply)
            result_.macs_by_thread[i] += timer_.macs_of(next.rows, next.cols, next.depth);
        return timer_.end_of(next, team, *members_[i].on, start);
    }

    const plan how_;
    const server& machine_;
    const config& tuning_;
    task_timer timer_;
    std::vector<played_list> lists_;
    std::optional<task_shares> shares_;
    std::vector<member> members_;
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> due_;
    queue gate_;
    outcome result_;
};

}  // namespace

outcome play(const problem& p, const config& tuning, const server& machine, play_options wanted) {
    const auto cores = static_cast<int>(machine.cores.size());
    const int threads = wanted.threads > 0 ? std::min(wanted.threads, cores) : cores;
    const plan how = make_plan(p, {&tuning, threads, std::min(threads, machine.l3s)});
    if (how.route == path::vector || how.route == path::triangular || how.route == path::scale)
        throw input_error(std::string("the model has no tasks for the path ") + name_of(how.route));
    traffic caches(machine);
    if (!wanted.is_cold) player(p, how, tuning, machine, caches).run(false);
    caches.restart();
    outcome result = player(p, how, tuning, machine, caches).run(wanted.is_cold);
    result.moved = caches.counted;
    return result;
}

double efficiency(const outcome& alone, const outcome& shared, const server& machine) {
    double cores = 0;
    for (const core& each : machine.cores) cores += each.speed / machine.cores.front().speed;
    return alone.cycles / shared.cycles / cores;
}

double best_grid_bytes(const problem& p, int l3s, index_t nc) {
    double least = INFINITY;
    for (int down = 1; down <= l3s; ++down) {
        if (l3s % down != 0) continue;
        const index_t across = l3s / down;
        const index_t reads_of_a = across * ceil_div(ceil_div(p.n(), across), nc);
        least = std::min(
            least, static_cast<double>(p.k()) * static_cast<double>(p.m() * reads_of_a * p.a.type.bytes +
                                                                    p.n() * down * p.b.type.bytes));
    }
    return least;
}

}  // namespace pentad::bench
