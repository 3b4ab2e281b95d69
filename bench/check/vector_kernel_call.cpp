#include "bench/check/vector_kernel_call.hpp"

#include <cmath>

namespace pentad::bench {
namespace {

using detail::part;
using detail::stepped;

template <class T>
stepped<T> vector_at(const placed& at) {
    return {static_cast<T*>(at.data), at.step};
}

template <class T>
T scalar_of(const operands& values, scalar_name which) {
    return *static_cast<const T*>(values.scalars.column(static_cast<index_t>(which)));
}

template <class T>
detail::column_matrix<T> matrix_at(const shape& call, const placed& at) {
    const index_t above = call.diagonals_above();
    detail::column_matrix<T> a{static_cast<T*>(at.data),  call.m, call.n, at.step, 0, -above,
                               call.diagonals_below() + 1};
    if (call.is_band()) a.data += above, a.step -= 1;
    if (call.is_packed() && call.flag('u') == 'U') a.step = 1, a.growth = 1;
    if (call.is_packed() && call.flag('u') == 'L') a.step = call.n - 1, a.growth = -1;
    return a;
}

template <class T>
void call_level_2(const detail::vector_kernels<T>& kernels, const operands& values,
                  const placed_operands& at) {
    const shape& call = values.call;
    const stepped<T> x = vector_at<T>(at.x), y = vector_at<T>(at.y);
    detail::matrix_vector<T> p{.a = matrix_at<T>(call, at.a),
                               .alpha = scalar_of<T>(values, scalar_name::alpha),
                               .beta = scalar_of<T>(values, scalar_name::beta),
                               .x_down = x.data,
                               .y_down = y.data,
                               .x_across = x,
                               .y_across = y,
                               .stored = call.is_general()       ? part::whole
                                         : call.flag('u') == 'L' ? part::lower
                                                                 : part::upper,
                               .is_band = call.is_band(),
                               .conjugate = call.conjugates(),
                               .transposes = call.transposes(),
                               .unit_diagonal = call.flag('d') == 'U',
                               .solves = call.does(action::solve)};
    if (call.does(action::product)) {
        if (!call.is_general()) return kernels.add_mirrored(p);
        return p.transposes ? kernels.dot_columns(p) : kernels.add_columns(p);
    }
    if (call.does(action::update)) {
        if (call.is_general()) p.y_down = nullptr;
        if (!call.takes("y")) p.y_across = x;
        return kernels.update(p);
    }
    std::vector<detail::pivot<T>> pivots;
    if constexpr (detail::is_complex<T>)
        for (index_t j = 0; j < call.n; ++j) {
            const T diagonal = p.a.column(j)[j];
            pivots.push_back({1, (p.conjugate ? diagonal : std::conj(diagonal)) / std::norm(diagonal)});
        }
    p.y_down = x.data;
    p.pivots = pivots.data();
    kernels.triangle(p);
}

template <class T>
void call_typed(const detail::vector_kernels<T>& kernels, const operands& values, const placed_operands& at) {
    using real = detail::real_t<T>;
    const shape& call = values.call;
    const index_t n = call.m;
    const stepped<T> x = vector_at<T>(at.x), y = vector_at<T>(at.y);
    const T alpha = scalar_of<T>(values, scalar_name::alpha);
    const real cosine = scalar_of<real>(values, scalar_name::cosine);
    const real sine = scalar_of<real>(values, scalar_name::sine);
    switch (call.kind->does) {
        case action::dot: *values.c.data<T>() = kernels.dot(n, x, y, call.conjugates()); break;
        case action::norm: *values.c.data<real>() = std::sqrt(kernels.sum_squares(n, x).medium); break;
        case action::sum: *values.c.data<real>() = kernels.sum_magnitudes(n, x); break;
        case action::search: *values.c.data<std::int32_t>() = kernels.find_largest(n, x) + 1; break;
        case action::copy: return kernels.copy(n, x, y, false);
        case action::swap: return kernels.swap(n, x, y);
        case action::scale: return kernels.scale(n, alpha, x, !call.takes("real_alpha"));
        case action::rotate: return kernels.rotate(n, x, y, cosine, sine, -sine, cosine);
        case action::add:
            if (!call.takes("beta")) return kernels.axpy(n, alpha, x, y);
            return kernels.axpby(n, alpha, x, scalar_of<T>(values, scalar_name::beta), y, false);
        default: return call_level_2(kernels, values, at);
    }
}

}  // namespace

bool takes_step(const shape& call, char name) {
    if (call.level() == 1) return true;
    if (!call.is_general()) return false;
    return call.does(action::update) ? name == 'y' : name == 'x' && !call.transposes();
}

void call_kernel(const detail::vector_set& kernels, const operands& values, const placed_operands& at) {
    if (values.call.routine_name() == "dsdot") {
        *values.c.data<double>() =
            kernels.widened_dot(values.call.m, vector_at<float>(at.x), vector_at<float>(at.y));
        return;
    }
    switch (values.call.type) {
        case element::s: return call_typed(kernels.s, values, at);
        case element::d: return call_typed(kernels.d, values, at);
        case element::c: return call_typed(kernels.c, values, at);
        default: return call_typed(kernels.z, values, at);
    }
}

}  // namespace pentad::bench
