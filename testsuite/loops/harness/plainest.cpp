#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/subjects.hpp"

namespace pentad::test {
namespace {

/// Keeps only which strides are 1, since that is what transposition means here.
layout plainest_layout(const layout& how, index_t m, index_t n) {
    if (m <= 1 || n <= 1) return {};
    const bool would_gain_unit_stride = how.step == 0 && (how.pad > 0 || how.fenced);
    return {.row_major = how.row_major,
            .pad = would_gain_unit_stride ? 1 : 0,
            .step = how.step,
            .line_step = how.line_step};
}

}  // namespace

scenario plainest(scenario s, const detail::plan& how) {
    const detail::forcing& f = s.forced;
    detail::forcing kept = {.no_dot = f.no_dot};
    if (s.is_triangular()) {
        if (f.route == path::dot) kept = {.route = path::dot, .transpose = f.transpose, .no_dot = f.no_dot};
        if (f.route == path::packed && s.op == operation::trmm) kept.route = path::packed;
    } else if (f.route != path::automatic || f.transpose >= 0 || s.has_epilogue()) {
        kept = {.route = how.route == path::dot ? path::dot : path::automatic,
                .no_dot = how.route != path::dot};
    }
    // Thin products go to another kernel unless this one is insisted on.
    if ((f.route == path::packed || f.route == path::thin) && multiplies_bf16_pairs(s))
        kept.route = path::packed;
    if (s.portable && !s.is_triangular()) {
        s.a = s.b = s.c = {};
        s.blocks = {};
        s.prepacked = side::neither;
        kept = {};
    }
    s.forced = kept;
    s.a = plainest_layout(s.a, s.m, s.k);
    s.b = plainest_layout(s.b, s.k, s.n);
    s.c = plainest_layout(s.c, s.m, s.n);
    s.caches = {};
    s.speed_thresholds = 0;
    s.row_bias = s.col_bias = s.clamps = s.on_tile = false;
    s.function = activation::none;
    s.batch = batching::none;
    s.threads = s.l3_groups = 1;
    s.workers = crew::pool;
    s.supply = memory::plenty;
    s.foreign_plan = s.records_hints = false;
    return made_valid(s);
}

}  // namespace pentad::test
