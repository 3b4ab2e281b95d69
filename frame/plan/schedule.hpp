// The tasks of a plan, as arithmetic on their numbers.
//
// The loops carry these out and the scaling model in bench/ plays them, so the two cannot differ. No list is
// stored. The price is a few divisions for each task.
#pragma once

#include "frame/plan/plan.hpp"
#include "frame/plan/waves.hpp"

namespace pentad::detail {

/// A product, turned the way its plan says.
struct product_extents {
    index_t m, n, k;
    part updated = part::whole;
};

struct task {
    enum class kind : std::uint8_t { nothing, multiply, pack_b, fold };

    kind does = kind::nothing;
    range rows = {}, cols = {}, depth = {};
    index_t step = 0;            // the packed B, or the wave, that it belongs to
    index_t waits_through = -1;  // tasks up to this one must have finished
};

/// Independent blocks of C.
class block_schedule {
public:
    block_schedule(const plan& how, const product_extents& of) noexcept
        : how_(how), of_(of), down_(ceil_div(of.m, how.task_m)), across_(ceil_div(of.n, how.task_n)) {}

    index_t size() const noexcept { return down_ * across_; }

    /// The largest blocks of a triangle go first.
    task operator[](index_t number) const noexcept {
        // Strips of a triangle pair off, long with short, so that equal shares of the numbers are equal work.
        if (of_.updated != part::whole && std::min(down_, across_) == 1)
            number = from_both_ends(number, size());
        const index_t i = number % down_;
        const index_t j = number / down_;
        return {task::kind::multiply,
                range{0, of_.m}.block(of_.updated == part::lower ? down_ - 1 - i : i, how_.task_m),
                range{0, of_.n}.block(of_.updated == part::upper ? across_ - 1 - j : j, how_.task_n),
                {0, of_.k}};
    }

private:
    const plan& how_;
    product_extents of_;
    index_t down_, across_;
};

/// One team's part of C, for the threads of one L3.
///
/// A step is one packed panel of B: a pair (jc, pc). Its tasks pack a slice of it, or multiply a block of A
/// by it. The list runs
///
///     pack 0 | multiply 0, first half | pack 1 | multiply 0, second half | multiply 1, first half | pack 2
///     ...
///
/// so whatever a task depends on lies half a step back, and is finished by the time that it is claimed. Two
/// buffers for B are then enough.
class team_schedule {
public:
    team_schedule(const plan& how, const product_extents& of, int team, bool packs_b) noexcept;

    index_t size() const noexcept { return steps_ == 0 ? 0 : uncut_ + (whole_tasks() - uncut_) * pieces_; }
    task operator[](index_t number) const noexcept;

    int threads() const noexcept { return static_cast<int>(ceil_div(how_.threads, how_.teams)); }
    range cols_of(index_t step) const noexcept { return cols_.block(step / k_blocks_, how_.blocks.nc); }

private:
    index_t period() const { return multiplies_ + packs_; }
    index_t whole_tasks() const { return steps_ * period(); }
    index_t first_half() const { return multiplies_ / 2; }
    range slice(range cols, index_t number, index_t count) const;
    task pack(index_t step, index_t number, index_t waits_through) const;
    task multiply(index_t step, index_t block, index_t waits_through) const;

    const plan& how_;
    product_extents of_;
    range rows_, cols_;
    index_t k_blocks_, steps_;
    index_t across_, multiplies_, packs_;  // tasks in one step
    index_t uncut_, pieces_;               // the last tasks are cut, so that the threads end together
};

/// The team that a member should help next, or -1 if none `has_tasks(team)`: that of its own L3, then one of
/// its node, and then any. Members that come together spread over those.
template <class HasTasks>
int team_to_help(int member, int home, int teams, int nodes, const HasTasks& has_tasks) {
    const int in_node = static_cast<int>(ceil_div(teams, nodes));
    for (const int among : {1, in_node, teams}) {
        int chosen = -1;
        unsigned highest = 0;
        for (int team = home / among * among; team < std::min((home / among + 1) * among, teams); ++team) {
            // Each member ranks the teams in an order of its own.
            const unsigned rank = (member * 0x9e3779b9U ^ team * 0x85ebca6bU) * 0xc2b2ae35U;
            if (rank >= highest && has_tasks(team)) highest = rank, chosen = team;
        }
        if (chosen >= 0) return chosen;
    }
    return -1;
}

/// A task sums a run of k blocks for one block of C, each apart from C. A wave has two for each thread, which
/// leaves a slow one time. Its sums are folded into C in order, a piece of C to a task.
class depth_schedule {
public:
    depth_schedule(const plan& how, const product_extents& of) noexcept;

    index_t size() const noexcept { return waves_.size(); }
    task operator[](index_t number) const noexcept;

    /// Matrices of sums, each the size of C, and the one for the k block that starts at `p`.
    index_t buffers() const noexcept;
    index_t buffer_of(index_t p) const noexcept { return p / how_.blocks.kc % buffers(); }

private:
    index_t wave_depth() const { return runs_in_wave_ * how_.task_k; }

    const plan& how_;
    product_extents of_;
    block_schedule blocks_;
    index_t runs_in_wave_;
    index_t fold_m_, fold_n_;
    wave_list waves_;
};

}  // namespace pentad::detail
