// What happens to each element of C after its last k block, exactly once. docs/inference.md gives the steps.
#pragma once

#include "kernels/operand.hpp"

namespace pentad::detail {

/// One value for each row of C or for each column, or none.
struct epilogue_vector {
    const void* data = nullptr;
    index_t size = 0;

    template <class T>
    [[gnu::always_inline]] const T* from(index_t first) const {
        return size == 0 ? nullptr : static_cast<const T*>(data) + first;
    }
};

/// It speaks of C as the caller gave it, however the plan turns the product.
struct epilogue {
    epilogue_vector row_scale = {}, col_scale = {};  // floats
    epilogue_vector row_bias = {}, col_bias = {};    // of alpha's type
    activation function = activation::none;
    bool clamps = false;
    double low = 0, high = 0;
    /// Called from any thread, for disjoint m x n tiles of alpha's type whose corner is C(row, col).
    void (*on_tile)(void* state, strided<void> tile, index_t m, index_t n, index_t row,
                    index_t col) noexcept = nullptr;
    void* state = nullptr;
    float output_scale = 1;

    /// In place of all the above, BLAS's form for an int32 C: round(alpha sum + beta c + offset), with alpha
    /// and beta floats, ties away from zero, and saturation.
    strided<const std::int32_t> offsets = {};
};

/// An m x n tile of finished sums, whose corner is C(row, col). One of its strides is 1.
struct finish_args {
    const epilogue& steps;
    strided<void> tile;
    index_t m, n, row, col;

    // A tile of C's own floating-point type is part of C, and has met the scalars. Other sums have yet to go
    // there.
    const operand& c;
    const any_scalar& alpha;
    const any_scalar& beta;
    void (*finish_floats)(const finish_args&);

    bool col_bias_first = false;  // the order of the two biases shows in the last bit
};

}  // namespace pentad::detail
