// The tiny path for narrow types: both operands are converted or packed on the stack, with no job and no
// workspace.
#pragma once

#include "frame/plan/plan.hpp"
#include "frame/plan/tiny.hpp"

namespace pentad::detail {

template <class Sum>
[[gnu::noinline]] void run_tiny_copies(const problem& given, const plan& how) {
    const method& by = *how.by;
    const tile_set<Sum>& tiles = tiles_of<Sum>(by);
    const operand& a = how.transpose ? given.b : given.a;
    const operand& b = how.transpose ? given.a : given.b;
    const auto turned = [&](auto x) { return how.transpose ? x.transposed() : x; };
    const strided<Sum> c = turned(given.c.as<Sum>());
    const index_t m = how.task_m;
    const index_t n = how.task_n;
    const index_t k = given.k();
    alignas(cache_line) std::byte copies[tiny_copy_bytes];

    if (tiles.for_copies != nullptr) {
        auto* const a_copy = reinterpret_cast<Sum*>(copies);
        Sum* const b_copy = a_copy + m * k;
        by.a.copy(a_copy, m, turned(a.from(0, 0)), m, k);
        by.b.copy(b_copy, k, turned(b.from(0, 0)), k, n);
        return tiles.for_copies->tiles.tiny(
            {m, n, k, {a_copy, 1, m}, {b_copy, 1, k}, c, given.alpha.as<Sum>(), given.beta.as<Sum>()});
    }

    const index_t a_stride = panel_bytes(by.a.format, by.mr, k);
    const index_t b_stride = panel_bytes(by.b.format, by.nr, k);
    std::byte* b_panel = copies + ceil_div(m, by.mr) * a_stride;
    by.a.pack({copies, turned(a.from(0, 0)), m, k, a.is_unsigned});
    by.b.pack({b_panel, turned(b.from(0, 0)).transposed(), n, k, b.is_unsigned});
    tile_args<Sum> t = common_tile_args(given.alpha.as<Sum>(), a, b);
    t.k = k, t.ldc = c.cs, t.beta = given.beta.as<Sum>();
    for (const range cols : blocks({0, n}, by.nr)) {
        const std::byte* a_panel = copies;
        for (const range rows : blocks({0, m}, by.mr)) {
            t.m = rows.size(), t.n = cols.size(), t.c = c.at(rows.first, cols.first);
            t.a = reinterpret_cast<const Sum*>(a_panel), t.b = reinterpret_cast<const Sum*>(b_panel);
            tiles.run(t, {t.a, t.b, t.c, t.m, t.n, t.ldc});
            a_panel += a_stride;
        }
        b_panel += b_stride;
    }
}

}  // namespace pentad::detail
