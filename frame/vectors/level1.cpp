// Cuts a long call of level 1 into blocks.
#include <new>

#include "frame/vectors/engine.hpp"
#include "frame/vectors/stretch.hpp"

namespace pentad::detail {
namespace {

template <class T>
vector_call<T> part_of(vector_call<T> call, range elements) {
    call.n = elements.size();
    call.x = call.x.from(elements.first);
    if (call.has_y()) call.y = call.y.from(elements.first);
    return call;
}

/// BLAS forbids overlap, but programs do shift a vector with copy. That works from front to back, as does a
/// step of zero.
template <class T>
bool must_run_in_order(const vector_call<T>& call) {
    if (!call.has_y()) return false;
    const bool writes_x = call.op == vector_operation::swap || call.op >= vector_operation::rot;
    if (call.y.step == 0 || (writes_x && call.x.step == 0)) return true;
    const auto bounds = [&](stepped<T> v) {
        return std::minmax(
            {reinterpret_cast<std::uintptr_t>(v.data), reinterpret_cast<std::uintptr_t>(v.at(call.n - 1))});
    };
    const auto [x_low, x_high] = bounds(call.x);
    const auto [y_low, y_high] = bounds(call.y);
    return x_low <= y_high && y_low <= x_high;
}

template <class T>
vector_result<T> reduce(const vector_call<T>& call, const crew& workers) {
    const vector_set& set = *workers.tuning.vectors;
    vector_result<T> total;
    const auto compute = [&](index_t task, void* partial) {
        new (partial) auto(run_at_once(set, part_of(call, range{0, call.n}.block(task, reduction_block))));
    };
    const auto fold = [&](index_t task, const void* partial) {
        const auto& next = *static_cast<const vector_result<T>*>(partial);
        total.dot += next.dot;
        total.sum += next.sum;
        total.of_squares.small += next.of_squares.small;
        total.of_squares.medium += next.of_squares.medium;
        total.of_squares.big += next.of_squares.big;
        if (call.op != vector_operation::iamax) return;
        // A real NaN wins only as the first element of all, but at the head of its block it has hidden the
        // rest.
        const range block = range{0, call.n}.block(task, reduction_block);
        index_t found = block.first + next.index;
        if constexpr (!is_complex<T>) {
            if (task > 0 && std::isnan(*call.x.at(found))) {
                while (found + 1 < block.last && std::isnan(*call.x.at(found))) ++found;
                found += set.of<T>().find_largest(block.last - found, call.x.from(found));
            }
        }
        const T rivals[] = {*call.x.at(total.index), *call.x.at(found)};
        if (set.of<T>().find_largest(2, {rivals}) == 1) total.index = found;
    };
    workers.fold_in_order(ceil_div(call.n, reduction_block), sizeof total, compute, fold);
    return total;
}

}  // namespace

template <class T>
index_t traffic_of(const vector_call<T>& call) noexcept {
    const index_t bytes = std::clamp<index_t>(call.n, 0, index_t{1} << 40U) * index_t{sizeof(T)};
    if (is_trivial(call) || (!call.reduces() && must_run_in_order(call))) return 0;
    return call.has_y() ? 2 * bytes : bytes;
}

template <class T>
vector_result<T> execute(const vector_call<T>& call, const crew& workers) noexcept {
    if (is_trivial(call)) {
        if (call.op == vector_operation::axpby && call.n > 0)
            scale_output(workers.kernels<T>(), call.n, call.beta, call.y);
        return {};
    }
    const vector_set& set = *workers.tuning.vectors;
    if (call.reduces()) return call.n <= reduction_block ? run_at_once(set, call) : reduce(call, workers);
    if (must_run_in_order(call)) return run_at_once(set, call);
    constexpr index_t unit = 256 / sizeof(T);
    workers.for_each_share(call.n, unit, [&](range share) { run_at_once(set, part_of(call, share)); });
    return {};
}

#define PENTAD_INSTANTIATE(T)                                    \
    template index_t traffic_of(const vector_call<T>&) noexcept; \
    template vector_result<T> execute(const vector_call<T>&, const crew&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
