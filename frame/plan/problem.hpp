// The one description of a call: C = alpha A B + beta C, or X = alpha T X and its like.
//
// BLAS, C and C++ all state their arguments differently. Each is brought to a `problem` once, and the checks,
// the log, the providers, the planner and the loops all read that. It has no C++ element type, so they are
// compiled once. It stays the way round that the caller gave it; only a plan may turn it. The price is
// filling in about 250 bytes, which is why a tiny product goes around it.
#pragma once

#include <pentad/view.hpp>

#include "frame/plan/operations.hpp"
#include "frame/plan/range.hpp"
#include "kernels/epilogue.hpp"
#include "kernels/tile_arguments.hpp"

namespace pentad::detail {

struct method;

/// An operand packed ahead of time, seen as extent x k whichever side it stands on.
struct prepacked {
    const std::byte* panels = nullptr;
    index_t extent = 0, k = 0, kc = 0;
    index_t width = 0;  // of a micropanel
    panel_format format = {};
    /// For one that is kept in another form than micropanels: writes those, as a packer would.
    void (*decode)(const prepacked&, std::byte* to, range rows, range depth) = nullptr;
    const method* widened_by = nullptr;  // if that form is a method's panels as they are
};

/// Where one operand's items are. Pointers, if there are any, replace its data.
struct batch_operand {
    const void* pointers = nullptr;  // an array of pointers to elements
    index_t stride = 0;              // in elements

    const void* address(const operand& first, index_t item) const {
        if (pointers != nullptr) return static_cast<const void* const*>(pointers)[item];
        if (first.data == nullptr) return nullptr;
        return static_cast<const std::byte*>(first.data) + item * stride * first.type.bytes;
    }
};

/// `count` problems that differ only in their addresses.
struct batch {
    index_t count = 0;
    batch_operand a = {}, b = {}, c = {};
};

/// A and B are the factors from left to right, whatever BLAS calls them:
///
///     symm, hemm      one is square, and has a `stored` triangle
///     rank updates    B is a transpose, and C has a `stored` triangle; see also `second_product`
///     trmm, trsm      one has a `stored` triangle, and the other is C itself
///
/// Any extent and alpha may be zero, and any strides are allowed. At most one operand is prepacked.
struct problem {
    operation op;
    element_type sum;
    operand a, b, c;
    any_scalar alpha, beta;  // of the sums' type if the tiles apply them, and otherwise of the epilogue's
    const epilogue* after = nullptr;
    const batch* items = nullptr;

    index_t m() const { return c.rows; }
    index_t n() const { return c.cols; }
    index_t k() const { return a.cols; }

    bool multiplies_anything() const { return !c.empty() && k() > 0 && !alpha.is_zero; }

    /// Whether the tiles add their sums to C. If not, the sums go to a buffer, and the epilogue writes C.
    /// Integer tiles can neither scale nor finish.
    bool stores_sums() const {
        return c.type == sum &&
               (!sum.is_integer || (after == nullptr && alpha.is_one && (beta.is_zero || beta.is_one)));
    }

    /// Whether BLAS could have asked for it: all is of one type, and nothing is packed or fused.
    bool is_standard() const {
        return a.type == sum && b.type == sum && after == nullptr && !a.was_prepacked && !b.was_prepacked;
    }

    /// One problem of a batch.
    problem item(index_t number) const {
        problem one = *this;
        one.a.data = items->a.address(a, number);
        one.b.data = items->b.address(b, number);
        one.c.data = items->c.address(c, number);
        one.items = nullptr;
        return one;
    }
};

inline bool has_triangle(const problem& p) {
    return p.a.stored != part::whole || p.b.stored != part::whole || p.c.stored != part::whole;
}

/// `Element` is T, or a type that a pointer to it converts to.
template <class Element, class T>
[[gnu::always_inline]] inline strided<Element> elements_of(const matrix_view<T>& x) {
    return {x.data, x.row_stride, x.col_stride};
}

template <class T>
[[gnu::always_inline]] inline problem problem_of(const product<T>& p) {
    return {operation::gemm,
            type_of<sum_t<T>>,
            operand_of(p.a, p.m, p.k, p.conj_a),
            operand_of(p.b, p.k, p.n, p.conj_b),
            operand_of(p.c, p.m, p.n),
            p.alpha,
            p.beta};
}

/// C' = B' A'. The epilogue and the batch are left as they are.
inline problem transposed(const problem& p) {
    return {p.op,    p.sum,  transposed(p.b), transposed(p.a), transposed(p.c),
            p.alpha, p.beta, p.after,         p.items};
}

/// Takes the second factor of a rank update to the matrix that it mirrors, and back.
inline operand mirrored(const operand& x, operation op) {
    operand other = transposed(x);
    other.conjugate = x.conjugate != is_among(op, hermitian_operations);
    return other;
}

/// What a rank-2k update adds after its first product.
inline problem second_product(const problem& p) {
    problem second = p;
    second.a = mirrored(p.b, p.op);
    second.b = mirrored(p.a, p.op);
    with_blas_type(p.sum, [&]<class T>(T) {
        second.beta = T{1};
        if constexpr (is_complex<T>) {
            if (p.op == operation::her2k) second.alpha = std::conj(p.alpha.as<T>());
        }
    });
    return second;
}

}  // namespace pentad::detail
