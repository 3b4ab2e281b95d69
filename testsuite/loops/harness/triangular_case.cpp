// Runs and checks trmm and trsm.
#include <optional>

#include "frame/loops/engine.hpp"
#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/subjects.hpp"
#include "testsuite/loops/harness/values.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/support/reference.hpp"

namespace pentad::test {
namespace {

template <class T>
report compute(const scenario& s, const dense<T>& t, dense<T>& x) {
    const detail::config tuning = config_of(s);
    const detail::resources r = {&tuning, s.threads, s.l3_groups, s.forced};
    matrix<T> stored_t(t, s.b), stored_x(x, s.c);
    stored_t.freeze();
    auto p = shape_of(s);
    if (s.m > 0 && s.n > 0) point_at(p.c, stored_x.output()), p.a = p.c;
    if (s.m > 0 && s.n > 0 && s.alpha != scalar::zero) point_at(p.b, stored_t.input());

    report result;
    result.how = detail::make_plan(p, r);
    std::optional<call_recorder> recorder;
    if (s.records_hints) recorder.emplace();
    result.effects = call_under(s, [&](executor* threads) { detail::execute(p, result.how, r, threads); });
    x = stored_x.values();
    result.note("", result.effects.fault);
    if (!stored_x.gaps_intact()) result.note("", "it wrote outside X");
    result.note("", check_flags(s, result.effects.flags, has_nan(x)));
    if (recorder) result.note("", check_hints(s, result.how, recorder->calls));
    return result;
}

template <class T>
report run_typed(const scenario& s) {
    const dense<T> t = values_of<T>(s, role::b), before = values_of<T>(s, role::c);
    dense<T> after = before, plain = before;
    report result = compute(s, t, after);
    const triangle factor = {conjugated(t, s.conj_b), s.triangle(), s.unit_diagonal};
    const auto check = s.op == operation::trsm ? check_trsm : check_trmm;
    result.note("against the reference, ", check(value_of<T>(s.alpha), factor, before, after,
                                                 {.directed_rounding = s.mode != rounding::nearest}));
    if (!result.fault.empty()) return result;
    result.note("in the plainest call, ", compute(plainest(s, result.how), t, plain).fault);
    result.note("against the plainest call, ", check_same_bits(plain, after));
    return result;
}

}  // namespace

report run_triangular(const scenario& s) {
    return detail::with_blas_type(s.input_type(), [&]<class T>(T) { return run_typed<T>(s); });
}

}  // namespace pentad::test
