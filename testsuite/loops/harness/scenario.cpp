#include "testsuite/loops/harness/scenario.hpp"

#include <algorithm>

#include "testsuite/loops/harness/subjects.hpp"

namespace pentad::test {
namespace {

void settle_operation(scenario& s) {
    if (s.is_low_precision()) s.op = operation::gemm;
    if (!s.is_complex()) {
        s.conj_a = s.conj_b = false;
        if (s.op == operation::hemm) s.op = operation::symm;
        if (s.op == operation::herk) s.op = operation::syrk;
        if (s.op == operation::her2k) s.op = operation::gemmt;
    }
    if (s.is_mirrored()) s.k = s.on_right ? s.n : s.m;
    if (s.updates_triangle()) s.n = s.m;
    if (s.is_rank_k()) {
        s.b = {};
        s.conj_b = s.op == operation::herk ? !s.conj_a : s.conj_a;
    }
    if (s.is_triangular()) s.k = s.n;
    // A poisoned triangle cannot share addresses with the stored one.
    if (s.is_mirrored() || s.is_triangular())
        for (index_t* step : {&s.a.step, &s.a.line_step, &s.b.step, &s.b.line_step})
            if (*step == 0) *step = 1;
}

void settle_inference(scenario& s) {
    if (s.op != operation::gemm) {
        s.batch = batching::none;
        s.prepacked = side::neither;
    }
    if (s.batch == batching::none) {
        s.count = 1;
        s.shared = side::neither;
    } else {
        s.prepacked = side::neither;
    }
    const bool may_fuse = s.op == operation::gemm && s.batch == batching::none;
    if (!may_fuse || s.is_complex() || s.type == element::i8) {
        s.row_bias = s.col_bias = s.clamps = false;
        s.function = activation::none;
    }
    s.on_tile = s.on_tile && may_fuse;
}

void settle_scalars(scenario& s) {
    const auto make_real = [](scalar& x) { x = std::min(x, scalar::real); };
    if (!s.is_complex() || s.op == operation::herk) make_real(s.alpha);
    if (!s.is_complex() || s.has_real_diagonal()) make_real(s.beta);
    if (s.type == element::i8) {
        s.alpha = scalar::one;
        if (s.beta != scalar::zero) s.beta = scalar::one;
        s.a_zero = s.unsigned_a ? s.a_zero & 0xff : static_cast<std::int8_t>(s.a_zero);
        s.b_zero = s.unsigned_b ? s.b_zero & 0xff : static_cast<std::int8_t>(s.b_zero);
    } else {
        s.unsigned_a = s.unsigned_b = false;
        s.a_zero = s.b_zero = 0;
    }
}

}  // namespace

scenario made_valid(scenario s) {
    settle_operation(s);
    settle_inference(s);
    settle_scalars(s);
    if (multiplies_bf16_pairs(s)) {
        s.mode = rounding::nearest;
        if (s.data == data_kind::subnormal) s.data = data_kind::random;
    }
    // The products inside a triangular operation do not show in its plan, so say whether they may be dots.
    const detail::forcing& f = s.forced;
    if (s.is_triangular() && f.route != path::dot && (f.route != path::automatic || f.transpose >= 0))
        s.forced.no_dot = true;
    return s;
}

}  // namespace pentad::test
