// A linear layer: Y = steps(X W'), times X Up' if it is gated.
//
// Like BLAS it does not fail, and gives the same bits with any number of threads, or with no memory to be
// had. A token's bits do not depend on the other tokens either: the tiles for a few tokens sum in the order
// of the five loops, which take many.
#pragma once

#include "frame/plan/problem.hpp"
#include "frame/weights/packed_weights.hpp"

namespace pentad::detail {

struct linear_call {
    operand x, y;  // with a row for each token
    const packed_weights* w;
    const epilogue* after = nullptr;
    const packed_weights* up = nullptr;  // has W's shape and kernels
    const epilogue* after_up = nullptr;
    bool may_round = false;

    index_t tokens() const { return y.rows; }
    /// Weights that are floats have no codes to multiply by.
    bool rounds() const {
        const auto has_codes = [](const packed_weights* each) {
            return each == nullptr ||
                   each->kernels.multiply_rounded[static_cast<int>(each->layout)] != nullptr;
        };
        return may_round && has_codes(w) && has_codes(up);
    }
};

/// About the time on one thread.
index_t cycles_of(const linear_call& call, const config& tuning) noexcept;

plan plan_linear(const linear_call& call, const resources& r) noexcept;

void execute(const linear_call& call, const plan& how, const resources& r, executor* threads) noexcept;

}  // namespace pentad::detail
