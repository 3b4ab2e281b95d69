#include "frame/plan/schedule.hpp"

#include "frame/plan/caches.hpp"

namespace pentad::detail {
namespace {

/// Where share `number` of `count` begins, when whole units are dealt out as evenly as they can be.
index_t start_of_share(index_t extent, index_t unit, index_t number, index_t count) {
    return std::min(ceil_div(ceil_div(extent, unit) * number, count) * unit, extent);
}

/// The same for the columns of an upper triangle, whose shares have equal areas.
index_t start_in_triangle(index_t extent, index_t unit, index_t number, index_t count) {
    constexpr index_t fineness = 4096;
    index_t root = 0;  // of number / count, in those fractions
    for (index_t bit = fineness; bit > 0; bit /= 2) {
        if ((root + bit) * (root + bit) * count <= number * fineness * fineness) root += bit;
    }
    return start_of_share(extent, unit, root, fineness);
}

range cols_of_team(const product_extents& of, index_t nr, index_t number, index_t count) {
    const auto start = [&](index_t i) {
        if (of.updated == part::whole) return start_of_share(of.n, nr, i, count);
        if (of.updated == part::upper) return start_in_triangle(of.n, nr, i, count);
        return std::min(round_up(of.n - start_in_triangle(of.n, nr, count - i, count), nr), of.n);
    };
    return {start(number), start(number + 1)};
}

}  // namespace

team_schedule::team_schedule(const plan& how, const product_extents& of, int team, bool packs_b) noexcept
    : how_(how),
      of_(of),
      rows_{start_of_share(of.m, how.by->mr, team % how.teams_down, how.teams_down),
            start_of_share(of.m, how.by->mr, team % how.teams_down + 1, how.teams_down)},
      cols_(cols_of_team(of, how.by->nr, team / how.teams_down, how.teams / how.teams_down)),
      k_blocks_(ceil_div(of.k, how.blocks.kc)),
      steps_(rows_.empty() ? 0 : ceil_div(cols_.size(), how.blocks.nc) * k_blocks_),
      across_(ceil_div(how.blocks.nc, how.task_n)),
      multiplies_(ceil_div(rows_.size(), how.task_m) * across_),
      packs_(packs_b ? std::min(index_t{2} * threads(), ceil_div(how.blocks.nc, how.by->nr)) : 0),
      uncut_(whole_tasks() - std::min<index_t>(threads(), multiplies_ - first_half())) {
    // Each piece packs its rows of A again.
    constexpr index_t most_pieces = 6;
    constexpr index_t fewest_cols = 64;
    pieces_ = std::clamp<index_t>(how.task_n / fewest_cols, 1, most_pieces);
}

range team_schedule::slice(range cols, index_t number, index_t count) const {
    return cols.block(number, round_up(ceil_div(cols.size(), count), how_.by->nr));
}

task team_schedule::pack(index_t step, index_t number, index_t waits_through) const {
    const range cols = slice(cols_of(step), number, packs_);
    if (cols.empty()) return {};
    return {task::kind::pack_b, {}, cols, range{0, of_.k}.block(step % k_blocks_, how_.blocks.kc), step,
            waits_through};
}

task team_schedule::multiply(index_t step, index_t block, index_t waits_through) const {
    if (of_.updated == part::lower) block = multiplies_ - 1 - block;  // the longest rows first
    const range cols = cols_of(step).block(block % across_, how_.task_n);
    if (cols.empty()) return {};
    return {task::kind::multiply,
            rows_.block(block / across_, how_.task_m),
            cols,
            range{0, of_.k}.block(step % k_blocks_, how_.blocks.kc),
            step,
            waits_through};
}

task team_schedule::operator[](index_t number) const noexcept {
    const index_t whole = number < uncut_ ? number : uncut_ + (number - uncut_) / pieces_;
    if (whole < packs_) return pack(0, whole, -1);
    const index_t step = (whole - packs_) / period();
    const index_t place = (whole - packs_) % period();
    const index_t step_start = whole - place;
    // The last step packs for no other.
    const index_t packs = step + 1 < steps_ ? packs_ : 0;
    if (place >= first_half() && place < first_half() + packs)
        return pack(step + 1, place - first_half(), step_start - 1);  // the last use of that buffer

    const index_t block = place < first_half() ? place : place - packs;
    const index_t last_pack = step == 0 ? packs_ - 1 : step_start - period() + first_half() + packs_ - 1;
    const index_t a_step_ago = step_start - period() + block + (block < first_half() ? 0 : packs_);
    task found = multiply(step, block, step == 0 ? last_pack : std::max(last_pack, a_step_ago));
    if (number >= uncut_ && found.does != task::kind::nothing)
        found.cols = slice(found.cols, (number - uncut_) % pieces_, pieces_);
    return found.cols.empty() ? task{} : found;
}

depth_schedule::depth_schedule(const plan& how, const product_extents& of) noexcept
    : how_(how),
      of_(of),
      blocks_(how, of),
      runs_in_wave_(
          std::min(ceil_div(index_t{2} * how.threads, blocks_.size()), ceil_div(of.k, how.task_k))) {
    // A piece of C is whole lines, and has enough to fold that claiming it costs little.
    constexpr index_t least_sums = 2048;
    const index_t sums = of.m * of.n * (wave_depth() / how.blocks.kc);
    const index_t pieces = std::clamp<index_t>(sums / least_sums, 1, how.threads);
    fold_n_ = ceil_div(of.n, pieces);
    fold_m_ = round_up(ceil_div(of.m, pieces / ceil_div(of.n, fold_n_)), cache_line);
    waves_ = {ceil_div(of.k, wave_depth()), runs_in_wave_ * blocks_.size(),
              ceil_div(of.m, fold_m_) * ceil_div(of.n, fold_n_)};
}

index_t depth_schedule::buffers() const noexcept {
    return std::min(wave_list::in_flight * wave_depth() / how_.blocks.kc, ceil_div(of_.k, how_.blocks.kc));
}

task depth_schedule::operator[](index_t number) const noexcept {
    const auto [is_fold, wave, place, waits_through] = waves_[number];
    const range depth = range{0, of_.k}.block(wave, wave_depth());
    if (is_fold) {
        const index_t down = ceil_div(of_.m, fold_m_);
        return {task::kind::fold,
                range{0, of_.m}.block(place % down, fold_m_),
                range{0, of_.n}.block(place / down, fold_n_),
                depth,
                wave,
                waits_through};
    }
    // The last wave may be short. Its runs are then shorter too, and if need be its blocks narrower.
    const index_t run = round_up(ceil_div(depth.size(), runs_in_wave_), how_.blocks.kc);
    const index_t pieces = runs_in_wave_ / ceil_div(depth.size(), run);
    const index_t turn = place / blocks_.size();
    task found = blocks_[place % blocks_.size()];
    found.cols = found.cols.block(turn % pieces, round_up(ceil_div(found.cols.size(), pieces), how_.by->nr));
    found.depth = depth.block(turn / pieces, run);
    found.step = wave, found.waits_through = waits_through;
    return found.cols.empty() || found.depth.empty() ? task{} : found;
}

}  // namespace pentad::detail
