// The checks of a batch's items. Those of its shape are a single problem's.
#include <algorithm>
#include <numeric>

#include "frame/api/checks.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

void check_spacing(const char* name, const operand& x, const spacing& items, index_t count) {
    if (items.pointer_count >= 0) {
        if (items.pointer_count >= count) return;
        fail(errc::shape_mismatch, {name, " has ", items.pointer_count, " pointers but count is ", count});
    }
    if (x.empty() || count == 0) return;
    index_t bytes = 0;
    std::uintptr_t last = 0;
    if (__builtin_mul_overflow(count - 1, items.stride, &bytes) ||
        __builtin_mul_overflow(bytes, x.type.bytes, &bytes) ||
        (x.data != nullptr && __builtin_add_overflow(address_of(x.data), bytes, &last))) {
        fail(errc::overflow, {count, " items of ", name, " with stride ", items.stride,
                              " are larger than the address space"});
    }
}

/// Throws if two items of C overlap. Returns whether one ends before the other begins.
bool outputs_lie_apart(const problem& p, index_t i, index_t j) {
    operand x = p.c;
    operand y = p.c;
    x.data = p.items->c.address(p.c, i);
    y.data = p.items->c.address(p.c, j);
    if (x.data == nullptr || y.data == nullptr || lie_apart(x.data, reach_of(x), y.data, reach_of(y)))
        return true;
    if (provably_overlap(x, y))
        fail(errc::overlap, {"items ", std::min(i, j), " and ", std::max(i, j), " of c overlap"});
    return false;
}

/// Each output is compared with its next few in the order of memory, since comparing all that interleave
/// could take longer than the products. With no memory to sort them, the given order stands in.
void check_scattered_outputs(const problem& p) {
    const index_t count = p.items->count;
    const auto address = [&](index_t item) { return address_of(p.items->c.address(p.c, item)); };
    const reach extent = reach_of(p.c);
    index_t in_order = 1;
    while (in_order < count && address(in_order) >= address(in_order - 1) + (extent.high - extent.low))
        ++in_order;
    if (in_order >= count) return;

    const workspace memory(count * sizeof(index_t));
    auto* const order = reinterpret_cast<index_t*>(memory.data());
    if (order != nullptr) {
        std::iota(order, order + count, 0);
        std::ranges::sort(order, order + count, {}, address);
    }
    const auto item = [&](index_t place) { return order != nullptr ? order[place] : place; };
    constexpr index_t most_neighbours = 16;
    for (index_t i = 0; i < count; ++i) {
        const index_t end = std::min(count, i + 1 + most_neighbours);
        for (index_t j = i + 1; j < end && !outputs_lie_apart(p, item(i), item(j));) ++j;
    }
}

}  // namespace

void check_items(const problem& p, const batch_spacing& given) {
    const batch& items = *p.items;
    check_not_negative("count", items.count);
    check_spacing("a", p.a, given.a, items.count);
    check_spacing("b", p.b, given.b, items.count);
    check_spacing("c", p.c, given.c, items.count);
    if (p.c.empty()) return;
    if (items.c.pointers != nullptr) {
        check_scattered_outputs(p);
    } else {  // evenly spaced, so the first stands for all
        for (index_t i = 1; i < items.count && !outputs_lie_apart(p, 0, i);) ++i;
    }

    const address_screen screen(p);
    for (index_t i = 0; i < items.count; ++i) {
        if (screen.passes(items.a.address(p.a, i), items.b.address(p.b, i), items.c.address(p.c, i)))
            continue;
        try {
            check_addresses(p.item(i));
        } catch (const error& cause) {
            fail(cause.code(), {"in item ", i, ", ", cause.what()});
        }
    }
}

}  // namespace pentad::detail
