// Fills a square from one triangle of a symmetric or Hermitian matrix. Each element is read once and written
// twice.
#pragma once

#include "kernels/generic/copy.hpp"

namespace pentad::kernels {
namespace {

template <class Isa, class T>
class mirror {
public:
    static void run(void* to, index_t ld, const operand& x, index_t first, index_t n) {
        const strided<const T> from = x.as<const T>().from(first, first);
        // Rows that are contiguous are the columns of the transpose, which is the conjugate.
        const bool turns = from.rs != 1;
        const mirror square({static_cast<T*>(to), 1, ld}, turns ? from.transposed() : from,
                            x.hermitian && turns, x.hermitian && !turns);
        (x.stored == part::lower) != turns ? square.fill<true>(n) : square.fill<false>(n);
        if constexpr (is_complex<T>) {
            for (index_t j = 0; x.hermitian && j < n; ++j) reals(square.to_.at(j, j))[1] = 0;
        }
    }

private:
    using real = real_t<T>;
    using element = simd<Isa, real, parts<T>>;
    using segment = simd<Isa, real, segment_lanes<real>>;
    using reg = typename segment::reg;
    using bits = vec<bits_of<real>, segment::lanes>;
    using unit = typename transposer<Isa, T>::unit;
    static constexpr int side = transposer<Isa, T>::side;

    PENTAD_INLINE mirror(strided<T> to, strided<const T> from, bool conjugates_copy, bool conjugates_image)
        : to_(to), from_(from), copy_signs_(signs(conjugates_copy)), image_signs_(signs(conjugates_image)) {}

    PENTAD_INLINE static bits signs(bool conjugates) {
        return conjugates ? __builtin_bit_cast(bits, segment::alternate(0, -real{0})) : bits{};
    }

    PENTAD_INLINE static reg flipped(reg x, bits which) {
        if constexpr (is_complex<T>) return __builtin_bit_cast(reg, __builtin_bit_cast(bits, x) ^ which);
        return x;
    }

    /// Blocks of `side` x `side`, which overlap at a ragged end. `far` is the larger of the two indices.
    template <bool Lower>
    PENTAD_INLINE void fill(index_t n) const {
        const auto one = [&](index_t far, index_t near) PENTAD_INLINE_LAMBDA {
            Lower ? copy_element(far, near) : copy_element(near, far);
        };
        if (n < side || from_.rs != 1) {
            for (index_t far = 0; far < n; ++far) {
                for (index_t near = 0; near <= far; ++near) one(far, near);
            }
            return;
        }
        for (index_t far = 0; far < n; far = next_step(far, side, n)) {
            PENTAD_UNROLL
            for (int i = 0; i < side * side; ++i) {
                if (i / side >= i % side) one(far + i / side, far + i % side);
            }
            for (index_t near = 0; far < side && near < far; ++near) {
                PENTAD_UNROLL
                for (int i = 0; i < side; ++i) one(far + i, near);
            }
            for (index_t near = 0; far >= side && near < far; near += side) {
                const index_t at = smaller(near, far - side);
                Lower ? copy_block(far, at) : copy_block(at, far);
            }
        }
    }

    PENTAD_INLINE void copy_element(index_t i, index_t j) const {
        const reg x = element::load(reals(from_.at(i, j)));
        element::store(reals(to_.at(i, j)), flipped(x, copy_signs_));
        element::store(reals(to_.at(j, i)), flipped(x, image_signs_));
    }

    PENTAD_INLINE void copy_block(index_t i, index_t j) const {
        vec<unit, segment_lanes<unit>> image[side];
        PENTAD_UNROLL
        for (int col = 0; col < side; ++col) {
            const reg x = segment::load(reals(from_.data + i + (j + col) * from_.cs));
            segment::store(reals(to_.at(i, j + col)), flipped(x, copy_signs_));
            image[col] = __builtin_bit_cast(vec<unit, segment_lanes<unit>>, flipped(x, image_signs_));
        }
        interleave(image);
        PENTAD_UNROLL
        for (int col = 0; col < side; ++col) write_to(to_.at(j, i + col), image[col]);
    }

    strided<T> to_;
    strided<const T> from_;
    bits copy_signs_, image_signs_;
};

}  // namespace
}  // namespace pentad::kernels
