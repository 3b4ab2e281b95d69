// Checks every operation but trmm and trsm.
#include "testsuite/loops/harness/epilogue_probe.hpp"
#include "testsuite/loops/harness/oracles.hpp"
#include "testsuite/loops/harness/product_call.hpp"
#include "testsuite/support/model.hpp"
#include "testsuite/support/reference.hpp"

namespace pentad::test {
namespace {

template <class T>
std::vector<dense<T>> items_of(const scenario& s, role operand, bool is_shared) {
    std::vector<dense<T>> items(is_shared ? 1 : static_cast<std::size_t>(s.count));
    for (index_t item = 0; item < std::ssize(items); ++item)
        items.data()[item] = values_of<T>(s, operand, item);
    return items;
}

/// Low-precision inputs, as the oracles take them.
template <class T>
decltype(auto) exact_input(const dense<T>& x, bool is_unsigned, std::int32_t zero_point) {
    if constexpr (detail::is_16_bit_float<T>) return widened(x);
    else if constexpr (std::is_same_v<T, detail::int8>)
        return tabulate<std::int64_t>(x.m, x.n, [&](index_t i, index_t j) {
            return (is_unsigned ? static_cast<std::uint8_t>(x(i, j)) : x(i, j)) - zero_point;
        });
    else return x;
}

/// Computes one problem in the plainest way, checks that, and compares `actual` with it.
template <class T, class Sum>
void check_item(const scenario& s, dense<T>& a, dense<T>& b, const dense<Sum>& before,
                const dense<Sum>& actual, const std::optional<epilogue_probe<Sum>>& probe, report& result) {
    const scenario plain = plainest(s, result.how);
    dense<Sum> after = before;
    const report again = product_call<T>(plain, {{&a, 1}, {&b, 1}, {&after, 1}}, nullptr).run();
    const std::string context =
        "in the plainest call (" + std::string(detail::name_of(again.how.route)) + "), ";
    result.note(context.c_str(), again.fault);
    const bool fused = method_of(plain).by->order == detail::sum_order::fused_chain;
    result.note(context.c_str(),
                check_with_oracles(plain, again.how, fused, exact_input(a, s.unsigned_a, s.a_zero),
                                   exact_input(b, s.unsigned_b, s.b_zero), before, after));
    if (probe) with_rounding(s.mode, [&] { probe->apply_builtin(after, actual); });
    result.note(
        ("against the plainest call (" + std::string(detail::name_of(again.how.route)) + "), ").c_str(),
        check_same_bits(after, actual));
}

bool may_go_straight_to_tiny(const scenario& s) {
    const bool is_unforced = s.forced.route == path::automatic && s.forced.transpose < 0 && !s.forced.no_dot;
    return s.op == operation::gemm && !s.is_low_precision() && !s.has_epilogue() &&
           s.batch == batching::none && s.prepacked == side::neither &&
           (is_unforced || s.forced.route == path::tiny);
}

template <class T>
report run_typed(const scenario& s) {
    using sum = detail::sum_t<T>;
    auto a = items_of<T>(s, role::a, s.shared == side::left),
         b = items_of<T>(s, role::b, s.shared == side::right);
    const auto before = items_of<sum>(s, role::c, false);
    auto after = before;
    std::optional<epilogue_probe<sum>> probe;
    if (s.has_epilogue()) probe.emplace(s);

    report result = product_call<T>(s, {a, b, after}, probe ? probe->hook() : nullptr).run();
    if (probe) result.note("", probe->undo_callback(after[0]));
    bool any_nan = false;
    for (std::size_t item = 0; item < after.size() && result.fault.empty(); ++item) {
        check_item(s, a[item % a.size()], b[item % b.size()], before[item], after[item], probe, result);
        any_nan = any_nan || has_nan(after[item], s.updates_triangle() ? s.triangle() : part::whole);
    }
    result.note("", check_flags(s, result.effects.flags, any_nan));

    if (may_go_straight_to_tiny(s) && s.m <= 64 && s.n <= 64) {
        dense<sum> tiny = before[0];
        if (product_call<T>(s, {a, b, {&tiny, 1}}, nullptr).run_tiny(tiny))
            result.note("with try_tiny, ", check_same_bits(after[0], tiny));
    }
    return result;
}

}  // namespace

report run_product(const scenario& s) {
    return with_element_type(s.type, [&]<class T>(T) { return run_typed<T>(s); });
}

}  // namespace pentad::test
