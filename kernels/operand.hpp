// A matrix of any element type, and all that the engine knows about it.
#pragma once

#include <cstddef>

#include "kernels/elements.hpp"

namespace pentad::detail {

/// The part of a square matrix that is stored, or that is to be updated.
enum class part : std::uint8_t { whole, lower, upper };

constexpr part transposed(part p) {
    if (p == part::whole) return p;
    return p == part::lower ? part::upper : part::lower;
}

struct prepacked;

/// Element (i, j) lies i * rs + j * cs elements past `data`.
struct operand {
    const void* data = nullptr;
    index_t rows = 0, cols = 0;
    index_t rs = 0, cs = 0;
    element_type type = {};
    part stored = part::whole;
    bool conjugate = false;      // false for real types
    bool hermitian = false;      // the other triangle is the conjugate of this one, and the diagonal is real
    bool unit_diagonal = false;  // the diagonal is not read
    bool is_unsigned = false;    // integers only
    bool was_prepacked = false;  // as `packed`, or as the plain copy at `data`
    std::int32_t zero_point = 0;
    const prepacked* packed = nullptr;  // stands in for the data

    [[gnu::always_inline]] bool empty() const { return rows == 0 || cols == 0; }

    [[gnu::always_inline]] const void* at(index_t i, index_t j) const {
        return static_cast<const std::byte*>(data) + (i * rs + j * cs) * type.bytes;
    }
    [[gnu::always_inline]] strided<const void> from(index_t i, index_t j) const { return {at(i, j), rs, cs}; }

    /// T is const unless this is an output.
    template <class T>
    [[gnu::always_inline]] strided<T> as() const {
        return {static_cast<T*>(const_cast<void*>(data)), rs, cs};
    }
};

template <class T>
[[gnu::always_inline]] inline operand operand_of(strided<T> x, index_t rows, index_t cols,
                                                 bool conjugate = false) {
    return {x.data, rows, cols, x.rs, x.cs, type_of<std::remove_const_t<T>>, part::whole, conjugate};
}

[[gnu::always_inline]] inline operand transposed(const operand& x) {
    operand turned = x;
    turned.rows = x.cols, turned.cols = x.rows;
    turned.rs = x.cs, turned.cs = x.rs;
    turned.stored = transposed(x.stored);
    return turned;
}

}  // namespace pentad::detail
