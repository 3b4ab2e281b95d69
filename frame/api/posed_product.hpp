// gemm's checked operands as a problem for the engine.
#pragma once

#include "frame/api/dispatch.hpp"
#include "frame/api/finish.hpp"
#include "frame/api/packed_state.hpp"

namespace pentad::detail {

/// Whether nothing is packed or fused. Of the BLAS types, such a product may be tiny, or go to a provider.
template <class In, class Out>
[[gnu::always_inline]] inline bool is_bare(const operands<In, Out>& x) noexcept {
    return !std::is_same_v<In, int8> && x.a.packed == nullptr && x.b.packed == nullptr &&
           x.c.steps == nullptr;
}

/// Whether the product is posed as C' = B' A'.
template <class In, class Out>
bool is_posed_turned(const operands<In, Out>& x) noexcept {
    return is_bare(x) && needs_turning(strides_of(x.c.view));
}

template <class In, class Out>
operands<In, Out> at_addresses(operands<In, Out> x, const In* a, const In* b, Out* c) noexcept {
    x.a.view.data = a;
    x.b.view.data = b;
    x.c.view.data = c;
    return x;
}

template <class In, class Out>
class posed_product {
    using scalar = scalar_t<Out>;
    using sum = sum_t<In>;

public:
    posed_product(scalar alpha, const operands<In, Out>& x, scalar beta, const config& tuning,
                  callback_guard& guard) noexcept
        : problem_(pose(alpha, x, beta)), finisher_{x.c, alpha, beta, &tuning, &guard} {
        if constexpr (std::is_same_v<In, int8>) {
            if (stores_sums(alpha, x.c, beta)) return;
            after_ = finisher_.from_integer_sums();
        } else {
            if (x.c.steps == nullptr) return;
            after_ = finisher_.in_place();
        }
        problem_.after = &after_;
    }

    // The problem points into this object.
    posed_product(const posed_product&) = delete;
    posed_product& operator=(const posed_product&) = delete;

    const problem<In>& get() const noexcept { return problem_; }

    /// Whether the engine writes C itself. If not, only the finisher knows where C is.
    static bool stores_sums(scalar alpha, const output<Out>& c, scalar beta) noexcept {
        if constexpr (!std::is_same_v<In, int8>) return true;
        return std::is_same_v<Out, sum> && c.steps == nullptr && alpha == scalar{1} &&
               (beta == scalar{0} || beta == scalar{1});
    }

private:
    static operand_traits<In> traits_of(const input<In>& x) noexcept {
        const auto* packed = static_cast<const packed_panels<In>*>(x.packed);
        return {.is_unsigned = x.is_unsigned,
                .zero_point = std::is_same_v<In, int8> ? x.view.zero_point : 0,
                .packed = packed != nullptr && packed->storage ? &packed->panels : nullptr};
    }

    static product<In> product_for(scalar alpha, const operands<In, Out>& x, scalar beta) noexcept {
        // How a packed operand was once laid out must not steer the plan.
        matrix_view<const In> a = x.a.view;
        matrix_view<const In> b = x.b.view;
        if (x.a.packed != nullptr) a = {nullptr, a.rows, a.cols, 1, a.rows, a.conjugate};
        if (x.b.packed != nullptr) b = {nullptr, b.rows, b.cols, b.cols, 1, b.conjugate};
        if constexpr (std::is_same_v<Out, sum>) {
            if (stores_sums(alpha, x.c, beta)) return product_of<In>(alpha, a, b, beta, strides_of(x.c.view));
        }
        return product_of<In>(alpha == scalar{0} ? sum{0} : sum{1}, a, b, sum{0},
                              {nullptr, x.c.view.row_stride, x.c.view.col_stride});
    }

    [[gnu::noinline]] static problem<In> pose(scalar alpha, const operands<In, Out>& x,
                                              scalar beta) noexcept {
        const product<In> p = product_for(alpha, x, beta);
        if (is_posed_turned(x)) return {transposed(p)};
        if (is_bare(x)) return {p};
        return {p, traits_of(x.a), traits_of(x.b)};
    }

    problem<In> problem_;
    finisher<Out> finisher_;
    epilogue<sum> after_;
};

/// The plan for every product with these operands' shapes, in which alpha is 1 and beta 0.
template <class In, class Out>
struct planned_shape {
    product<In> shape;  // without addresses
    bool stores_sums;
    resources available;
    plan how;

    planned_shape(const operands<In, Out>& x, const site& where) noexcept {
        callback_guard guard;
        Out somewhere = {};  // a null C would mean that the sums are not stored
        const posed_product<In, Out> posed(1, at_addresses<In>(x, nullptr, nullptr, &somewhere), 0,
                                           *where.tuning, guard);
        shape = static_cast<const product<In>&>(posed.get());
        stores_sums = std::exchange(shape.c.data, nullptr) != nullptr;
        available = resources_for(where, shape);
        how = make_plan(posed.get(), available);
    }
};

/// Computes a checked product, by a provider or else by `on_engine(problem)`, which returns its plan.
template <class In, class Out, class Engine>
void run_product(scalar_t<Out> alpha, const operands<In, Out>& x, scalar_t<Out> beta, const site& where,
                 const Engine& on_engine) {
    callback_guard guard;
    const posed_product<In, Out> posed(alpha, x, beta, *where.tuning, guard);
    const auto call = [&]() -> served {
        if constexpr (blas_element<In>) {
            if (!where.providers.empty() && is_bare(x)) [[unlikely]] {
                const product<In> as_given =
                    product_of<In>(alpha, x.a.view, x.b.view, beta, strides_of(x.c.view));
                return dispatch(request_of(as_given), where, on_throw::propagate);
            }
        }
        return on_engine(posed.get());
    };
    logged<In>(where.logs, [&] { return shape_of<In>(posed.get()); }, call);
    guard.rethrow();
}

}  // namespace pentad::detail
