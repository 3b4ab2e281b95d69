// gemm's operands, as the C++ headers hand them over, brought to a problem.
#pragma once

#include <atomic>
#include <exception>

#include "frame/api/checks.hpp"
#include "frame/api/packed.hpp"
#include "frame/providers/requests.hpp"

namespace pentad::detail {

/// A public epilogue as the engine's. It keeps an exception of the program's callback from crossing the
/// engine, and after one it skips the rest.
template <class Scalar>
class guarded_epilogue {
public:
    explicit guarded_epilogue(const pentad::epilogue<Scalar>* steps) noexcept : steps_(steps) {
        if (steps == nullptr) return;
        const auto vector = [](auto values) { return epilogue_vector{values.data(), std::ssize(values)}; };
        const auto [low, high] = steps->clamp;
        const bool clamps = low != interval{}.low || high != interval{}.high;
        engine_ = {vector(steps->row_scale),
                   vector(steps->scale),
                   vector(steps->row_bias),
                   vector(steps->bias),
                   steps->activation,
                   clamps,
                   low,
                   high,
                   steps->on_tile ? call : nullptr,
                   this,
                   steps->output_scale};
    }
    guarded_epilogue(const guarded_epilogue&) = delete;
    guarded_epilogue& operator=(const guarded_epilogue&) = delete;

    const epilogue* get() const noexcept { return steps_ != nullptr ? &engine_ : nullptr; }

    /// Once the engine has returned.
    void rethrow() const {
        if (thrown_) throw callback_exception{thrown_};
    }

private:
    static void call(void* state, strided<void> tile, index_t m, index_t n, index_t row,
                     index_t col) noexcept {
        auto& self = *static_cast<guarded_epilogue*>(state);
        if (self.has_failed_.load(std::memory_order_relaxed)) return;
        try {
            self.steps_->on_tile({static_cast<Scalar*>(tile.data), m, n, tile.rs, tile.cs}, row, col);
        } catch (...) {
            if (!self.has_failed_.exchange(true)) self.thrown_ = std::current_exception();
        }
    }

    const pentad::epilogue<Scalar>* steps_;
    epilogue engine_;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr thrown_;
};

template <class T>
operand operand_of(const matrix_view<T>& view, bool is_unsigned,
                   const packed_state* packed = nullptr) noexcept {
    if (packed != nullptr) return packed->stand_in;
    operand x = operand_of(view);
    x.is_unsigned = is_unsigned;
    x.zero_point = view.zero_point;
    return x;
}

template <class In, class Out>
struct product_call {
    guarded_epilogue<scalar_t<Out>> after;
    problem described;

    product_call(scalar_t<Out> alpha, const operands<In, Out>& x, scalar_t<Out> beta) noexcept
        : after(x.c.steps),
          described{operation::gemm,
                    type_of<sum_t<In>>,
                    operand_of(x.a.view, x.a.is_unsigned, x.a.packed),
                    operand_of(x.b.view, x.b.is_unsigned, x.b.packed),
                    operand_of(x.c.view, x.c.is_unsigned),
                    alpha,
                    beta,
                    after.get()} {}

    /// Also checks all that does not depend on an address or a scalar.
    product_call(scalar_t<Out> alpha, const operands<In, Out>& x, scalar_t<Out> beta, const config& tuning)
        : product_call(alpha, x, beta) {
        check_shapes(described);
        check_packed(x.a.packed, x.b.packed, tuning);
    }
};

/// Whether nothing is packed or fused.
template <class In, class Out>
[[gnu::always_inline]] inline bool is_bare(const operands<In, Out>& x) noexcept {
    return x.a.packed == nullptr && x.b.packed == nullptr && x.c.steps == nullptr;
}

template <class In, class Sum>
[[gnu::always_inline]] inline product<In> product_of(Sum alpha, const operands<In, Sum>& x,
                                                     Sum beta) noexcept {
    return {x.c.view.rows,
            x.c.view.cols,
            x.a.view.cols,
            elements_of<const In>(x.a.view),
            elements_of<const In>(x.b.view),
            elements_of<Sum>(x.c.view),
            alpha,
            beta,
            is_complex<In> && x.a.view.conjugate,
            is_complex<In> && x.b.view.conjugate};
}

/// The tiny tiles run down the columns of C, so a row-major C is computed as C' = B' A'.
template <class T>
[[gnu::always_inline]] inline product<T> down_the_columns(const product<T>& p) noexcept {
    return p.c.rs != 1 && p.c.cs == 1 ? transposed(p) : p;
}

}  // namespace pentad::detail

// The element of A and B, then that of C, for the exported templates.
// clang-format off
#define PENTAD_FOR_EACH_PRODUCT_TYPE(apply)                                                   \
    apply(float, float) apply(double, double) apply(cfloat, cfloat) apply(cdouble, cdouble)   \
    apply(bfloat16, float) apply(bfloat16, bfloat16) apply(float16, float) apply(float16, float16) \
    apply(int8, std::int32_t) apply(int8, float) apply(int8, int8)
// clang-format on
