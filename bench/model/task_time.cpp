#include "bench/model/task_time.hpp"

#include "frame/plan/caches.hpp"

namespace pentad::bench {

using namespace detail;

namespace {

double area(range rows, range cols) {
    return static_cast<double>(rows.size()) * static_cast<double>(cols.size());
}

}  // namespace

task_timer::task_timer(const problem& p, const plan& how, const config& tuning, const server& machine,
                       traffic& caches)
    : problem_(p),
      how_(how),
      limits_(tuning.planner),
      machine_(machine),
      caches_(caches),
      of_(how.transpose ? product_extents{p.n(), p.m(), p.k(), transposed(p.c.stored)}
                        : product_extents{p.m(), p.n(), p.k(), p.c.stored}) {}

cached_block task_timer::block_of(holder of, range rows, range cols) const {
    const int bytes = of == holder::a || of == holder::b ? problem_.a.type.bytes : problem_.sum.bytes;
    return {of, {rows.first, cols.first}, area(rows, cols) * bytes};
}

double task_timer::macs_of(range rows, range cols, range depth) const {
    double elements = 0;
    for (const range panel : blocks(cols, of_.updated == part::whole ? cols.size() : how_.by->nr)) {
        const range live = rows & range{of_.updated == part::lower ? panel.first : 0,
                                        of_.updated == part::upper ? panel.last : of_.m};
        // Dot tiles have their vectors along k.
        if (!live.empty())
            elements += area({0, round_up(live.size(), how_.route == path::dot ? 1 : how_.by->lanes)}, panel);
    }
    return elements * static_cast<double>(depth.size() * problem_.sum.parts * problem_.sum.parts);
}

void task_timer::overlapped(const cached_block& x, bool writes) {
    const auto [bytes, done_at] = caches_.touch(*on_, x, writes, start_);
    links_done_at_ = std::max({links_done_at_, done_at, now_ + bytes / machine_.costs.core_bytes});
}

void task_timer::stalled(const cached_block& x, bool writes) {
    const auto [bytes, done_at] = caches_.touch(*on_, x, writes, start_);
    links_done_at_ = std::max(links_done_at_, done_at);
    now_ += std::max(bytes / machine_.costs.core_bytes,
                     x.bytes * static_cast<double>(limits_.packed_line_cycles) / cache_line / on_->speed);
}

void task_timer::pack(const cached_block& x) {
    packed_bytes += x.bytes;
    stalled(x, false);
}

void task_timer::read_in_place(const cached_block& x) {
    overlapped(x, false);
    const double operand_bytes = area({0, of_.m + of_.n}, {0, of_.k}) * problem_.a.type.bytes;
    // Only a caller that works alone may find its operands in its own L2.
    if (how_.threads > 1 || operand_bytes > static_cast<double>(machine_.caches.l2))
        now_ += x.bytes * static_cast<double>(limits_.fetch_halves) / cache_line / on_->speed;
}

void task_timer::multiply(range rows, range cols, range depth) {
    now_ += macs_of(rows, cols, depth) / std::max(how_.by->macs_per_cycle, 1) / on_->speed;
}

void task_timer::multiply_alone(const task& next) {
    const bool packs = how_.route == path::packed;
    const bool is_apart = how_.sharing == split::depth;
    for (const range cols : blocks(next.cols, packs ? how_.blocks.nc : next.cols.size())) {
        for (const range depth : blocks(next.depth, how_.blocks.kc)) {
            for (const cached_block& x :
                 {block_of(holder::a, next.rows, depth), block_of(holder::b, depth, cols)})
                packs ? pack(x) : read_in_place(x);
            if (!packs && how_.a != a_access::in_place) pack(block_of(holder::a, next.rows, depth));
            cached_block sums = block_of(is_apart ? holder::workspace : holder::c, next.rows, cols);
            if (is_apart) {
                sums.corner[2] = depth_schedule(how_, of_).buffer_of(depth.first);
                auto& in_buffer = written_[{0, sums.corner[2]}];
                std::erase_if(in_buffer,
                              [&](const auto& each) { return each.first.depth.first != depth.first; });
                in_buffer.push_back({{next.does, next.rows, cols, depth}, sums});
                stalled(sums, true);  // they are cleared first
            } else {
                overlapped(sums, true);
            }
            multiply(next.rows, cols, depth);
        }
    }
}

void task_timer::multiply_in_team(const task& next, int team) {
    if (macs_of(next.rows, next.cols, next.depth) == 0) return;
    pack(block_of(holder::a, next.rows, next.depth));
    for (const auto& [slice, packed] : written_[{team, next.step % 2}]) {
        if (!(slice.cols & next.cols).empty()) overlapped(packed, false);
    }
    overlapped(block_of(holder::c, next.rows, next.cols), true);
    multiply(next.rows, next.cols, next.depth);
}

void task_timer::fold(const task& next) {
    overlapped(block_of(holder::c, next.rows, next.cols), true);
    const depth_schedule schedule(how_, of_);
    for (const range depth : blocks(next.depth, how_.blocks.kc)) {
        for (const auto& [summed, sums] : written_[{0, schedule.buffer_of(depth.first)}]) {
            const range rows = summed.rows & next.rows;
            const range cols = summed.cols & next.cols;
            if (rows.empty() || cols.empty()) continue;
            const auto [bytes, done_at] =
                caches_.read_part(*on_, sums, area(rows, cols) * problem_.sum.bytes, start_);
            links_done_at_ = std::max(links_done_at_, done_at);
            // Another core wrote them, and each piece is a stream of its own.
            now_ += (bytes > 0 ? machine_.costs.line_across_l3s : machine_.costs.line_in_l3) +
                    area(rows, cols) * problem_.sum.bytes / machine_.costs.core_bytes;
        }
    }
}

double task_timer::end_of(const task& next, int team, const core& on, double start) {
    on_ = &on, start_ = now_ = links_done_at_ = start;
    if (next.does == task::kind::pack_b) {
        pack(block_of(holder::b, next.depth, next.cols));
        auto& panel = written_[{team, next.step % 2}];
        std::erase_if(panel, [&](const auto& each) { return each.first.step != next.step; });
        const cached_block packed = {holder::workspace,
                                     {team, next.step % 2, std::ssize(panel)},
                                     block_of(holder::b, next.depth, next.cols).bytes};
        panel.emplace_back(next, packed);
        overlapped(packed, true);
    } else if (next.does == task::kind::fold) {
        fold(next);
    } else if (next.does == task::kind::multiply) {
        how_.sharing == split::shared_b ? multiply_in_team(next, team) : multiply_alone(next);
    }
    return std::max(now_, links_done_at_);
}

}  // namespace pentad::bench
