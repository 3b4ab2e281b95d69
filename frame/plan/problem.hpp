// What the engine is asked to compute. The arguments have been checked by now.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/slots.hpp"

namespace pentad::detail {

/// The part of a square matrix that is stored, or that is to be updated.
enum class part : std::uint8_t { whole, lower, upper };

constexpr part transposed(part p) {
    if (p == part::whole) return p;
    return p == part::lower ? part::upper : part::lower;
}

/// An operand packed ahead of time by `prepack`, seen as extent x k whichever side it stands on.
template <class T>
struct prepacked {
    const std::byte* panels = nullptr;
    const gemm_kernel<T>* kernel = nullptr;
    index_t extent = 0, k = 0, kc = 0;
    index_t width = 0;  // of a micropanel
    panel_format format = {sizeof(T)};
};

/// What an operand is, beyond its strides.
template <class T>
struct operand_traits {
    part stored = part::whole;  // otherwise it is square, and the other triangle mirrors this one
    bool hermitian = false;     // the mirror conjugates, and the diagonal is real
    bool is_unsigned = false;   // int8 only
    std::int32_t zero_point = 0;
    const prepacked<T>* packed = nullptr;  // stands in for the data, on at most one side
};

/// What happens to each element of C after its last k block, exactly once.
template <class T>
struct epilogue {
    pointwise<T> builtin = {};  // float and double only
    /// Called after `builtin`, from any thread, for disjoint m x n tiles whose corner is C(i, j).
    void (*on_tile)(void* state, strided<T> tile, index_t m, index_t n, index_t i,
                    index_t j) noexcept = nullptr;
    void* state = nullptr;
};

/// gemm, symm, hemm, gemmt, syrk or herk. Any of m, n, k and alpha may be zero, and any strides are allowed.
/// When c.data is null and there is an `on_tile`, beta is 0 and the sums reach only that callback.
template <class T>
struct problem : product<T> {
    operand_traits<T> a_traits = {}, b_traits = {};
    part updated = part::whole;  // of C
    bool real_diagonal = false;  // herk, her2k: ignore and then clear the imaginary part of C's diagonal
    /// The other triangle of A B holds only values that the operation computes anyway (syrk, syr2k), so
    /// computing it in passing raises no false flag.
    bool mirrored_product = false;
    const epilogue<sum_t<T>>* after = nullptr;
};

/// C' = B' A'. The epilogue is left as it is: it still speaks of C.
template <class T>
problem<T> transposed(const problem<T>& p) {
    problem<T> t = p;
    static_cast<product<T>&>(t) = transposed(static_cast<const product<T>&>(p));
    t.a_traits = p.b_traits, t.b_traits = p.a_traits;
    t.a_traits.stored = transposed(p.b_traits.stored), t.b_traits.stored = transposed(p.a_traits.stored);
    t.updated = transposed(p.updated);
    return t;
}

/// trmm or trsm, in place: X = alpha X T, or X = alpha X inverse(T). X is m x n and T is n x n.
/// For a T on the left, pass both transposed.
template <class T>
struct triangular_problem {
    bool solves;
    index_t m, n;
    strided<T> x;
    strided<const T> t;
    part stored;
    T alpha;
    bool conj = false, unit_diagonal = false;
};

/// `count` problems that differ only in their addresses. An operand's arrays or strides replace its data.
template <class T>
struct batch_operand {
    T* const* pointers = nullptr;  // when null, problem i is at data + i * stride
    index_t stride = 0;
};

template <class T>
struct batch {
    index_t count = 0;
    batch_operand<const T> a = {}, b = {};
    batch_operand<sum_t<T>> c = {};
};

}  // namespace pentad::detail
