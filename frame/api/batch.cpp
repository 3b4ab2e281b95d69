// The C++ entry to batches.
#include <pentad/batch.hpp>

#include "frame/api/instantiate.hpp"
#include "frame/api/posed_product.hpp"
#include "frame/api/product_checks.hpp"
#include "frame/runtime/team.hpp"

namespace pentad::detail {
namespace {

void check_spacing(const footprint& x, const spacing& items, index_t count) {
    if (items.pointer_count >= 0) {
        if (items.pointer_count >= count) return;
        fail(errc::shape_mismatch, {x.name, " has ", items.pointer_count, " pointers but count is ", count});
    }
    if (x.empty() || count == 0) return;
    index_t bytes = 0;
    std::uintptr_t last = 0;
    if (__builtin_mul_overflow(count - 1, items.stride, &bytes) ||
        __builtin_mul_overflow(bytes, x.element_bytes, &bytes) ||
        (x.address != 0 && __builtin_add_overflow(x.address, bytes, &last))) {
        fail(errc::overflow, {count, " items of ", x.name, " with stride ", items.stride,
                              " are larger than the address space"});
    }
}

[[noreturn, gnu::cold]] void fail_in_item(index_t item, const error& cause) {
    fail(cause.code(), {"in item ", item, ", ", cause.what()});
}

template <class T>
batch_operand<T> items_from(const spacing& given) {
    return {static_cast<T* const*>(given.pointers), given.stride};
}

template <class In, class Out>
struct checked_batch {
    const batch_spacing& items;
    const operands<In, Out>& shape;

    const In* a(index_t i) const { return item_of(shape.a.view.data, items_from<const In>(items.a), i); }
    const In* b(index_t i) const { return item_of(shape.b.view.data, items_from<const In>(items.b), i); }
    Out* c(index_t i) const { return item_of(shape.c.view.data, items_from<Out>(items.c), i); }
    operands<In, Out> item(index_t i) const { return at_addresses(shape, a(i), b(i), c(i)); }

    /// Each item is checked against its own inputs, and the first two outputs against each other.
    void check(bool reads_inputs) const {
        check_not_negative("count", items.count);
        check_spacing({"a", shape.a.view}, items.a, items.count);
        check_spacing({"b", shape.b.view}, items.b, items.count);
        check_spacing({"c", shape.c.view}, items.c, items.count);
        const address_screen screen(shape);
        for (index_t i = 0; i < items.count; ++i) {
            if (screen.passes(a(i), b(i), c(i))) continue;
            try {
                check_addresses(item(i), reads_inputs);
            } catch (const error& cause) {
                fail_in_item(i, cause);
            }
        }
        if (items.count > 1 && provably_overlap({"c", item(0).c.view}, {"c", item(1).c.view})) {
            fail(errc::overlap, {"items 0 and 1 of c overlap"});
        }
    }
};

/// For products whose C only their own finisher knows, which the engine's batches cannot tell apart.
template <class In, class Out>
plan run_each_item(const checked_batch<In, Out>& all, scalar_t<Out> alpha, scalar_t<Out> beta,
                   const problem<In>& shape, const site& where, callback_guard& guard) {
    const index_t count = all.items.count;
    resources available = resources_for(where, shape, count);
    const int team = count >= available.threads ? available.threads : 1;
    if (team > 1) available.threads = available.l3_groups = 1;
    plan how = make_plan(shape, available);

    std::atomic<index_t> next = 0;
    auto work = [&](int /*member*/) {
        for (index_t i = next++; i < count; i = next++) {
            const posed_product<In, Out> posed(alpha, all.item(i), beta, *where.tuning, guard);
            execute(posed.get(), how, available, where.on);
        }
    };
    if (team > 1) {
        run_team(team, where.on, false, work);
        how.threads = team;
    } else {
        work(0);
    }
    return how;
}

template <class In, class Out>
served run_batch(const checked_batch<In, Out>& all, scalar_t<Out> alpha, scalar_t<Out> beta,
                 const problem<In>& shape, const site& where, callback_guard& guard) {
    if constexpr (std::is_same_v<In, int8>) {
        if (shape.after != nullptr) return run_each_item(all, alpha, beta, shape, where, guard);
    }
    batch<In> items = {all.items.count, items_from<const In>(all.items.a), items_from<const In>(all.items.b),
                       items_from<sum_t<In>>(all.items.c)};
    if (is_posed_turned(all.shape)) std::swap(items.a, items.b);
    if constexpr (blas_element<In>) {
        if (is_bare(all.shape)) return dispatch_batch(shape, items, where, on_throw::propagate);
    }
    return execute_batch(shape, items, resources_for(where, shape, items.count), where.on);
}

}  // namespace

template <class In, class Out, class Scalar>
void multiply_batch(const batch_spacing& items, Scalar alpha, const operands<In, Out>& x, Scalar beta,
                    const options& how) {
    reporting_to(how.status, [&] {
        const site where = site_of(how);
        const checked_batch<In, Out> all = {items, x};
        check_shapes(x, *where.tuning);
        all.check(alpha != Scalar{});

        callback_guard guard;
        const posed_product<In, Out> first(alpha, items.count > 0 ? all.item(0) : x, beta, *where.tuning,
                                           guard);
        const auto call = [&] {
            return items.count > 0 ? run_batch(all, alpha, beta, first.get(), where, guard) : served{};
        };
        logged<In>(where.logs, [&] { return shape_of<In>(first.get()); }, call, items.count);
        guard.rethrow();
    });
}

#define PENTAD_INSTANTIATE(In, Out)                                                             \
    template void multiply_batch(const batch_spacing&, scalar_t<Out>, const operands<In, Out>&, \
                                 scalar_t<Out>, const options&);
PENTAD_FOR_EACH_PRODUCT_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
