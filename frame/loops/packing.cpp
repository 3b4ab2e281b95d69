#include "frame/loops/packing.hpp"

namespace pentad::detail {
namespace {

template <class T>
void mirror_into(copier copy_elements, T* to, index_t ld, const operand& x, range rows, range cols) {
    const strided<const T> from = x.as<const T>();
    const auto place = [&](index_t i, index_t j) { return to + (i - rows.first) + (j - cols.first) * ld; };
    const auto conjugate = [&](range r, range c) {
        if constexpr (is_complex<T>) {
            for (index_t j = c.first; x.hermitian && j < c.last; ++j) {
                for (index_t i = r.first; i < r.last; ++i) *place(i, j) = std::conj(*place(i, j));
            }
        }
    };
    const auto copy = [&](range r, range c, bool stored) {
        if (r.empty() || c.empty()) return;
        copy_elements(place(r.first, c.first), ld,
                      (stored ? from : from.transposed()).from(r.first, c.first).untyped(), r.size(),
                      c.size());
        if (!stored) conjugate(r, c);
    };
    const bool lower = x.stored == part::lower;
    constexpr index_t strip_rows = 8;  // the square on the diagonal goes element by element
    copy(rows, cols & range{0, rows.first}, lower);
    copy(rows, cols & range{rows.last, cols.last}, !lower);
    for (const range strip : blocks((rows & cols).empty() ? range{} : rows, strip_rows)) {
        copy(strip, cols & range{rows.first, strip.first}, lower);
        copy(strip, cols & range{strip.last, rows.last}, !lower);
        const range square = cols & strip;
        for (index_t j = square.first; j < square.last; ++j) {
            const range kept = lower ? range{j, strip.last} : range{strip.first, j + 1};
            const range other = lower ? range{strip.first, j} : range{j + 1, strip.last};
            for (index_t i = kept.first; i < kept.last; ++i) *place(i, j) = *from.at(i, j);
            for (index_t i = other.first; i < other.last; ++i) *place(i, j) = *from.at(j, i);
            conjugate(other, {j, j + 1});
            if constexpr (is_complex<T>) {
                if (x.hermitian) place(j, j)->imag(0);
            }
        }
    }
}

/// The square on a triangle's diagonal, as steps of a micropanel. What is absent, and a unit diagonal, is
/// zero.
template <class T>
void pack_square(T* to, index_t width, const operand& x, range square) {
    const strided<const T> from = x.as<const T>().from(square.first, square.first);
    const index_t n = square.size();
    const index_t unit = x.unit_diagonal ? 1 : 0;
    std::fill_n(to, n * width, T{});
    for (index_t j = 0; j < n; ++j, to += width) {
        const range rows = x.stored == part::lower ? range{j + unit, n} : range{0, j + 1 - unit};
        for (index_t i = rows.first; i < rows.last; ++i) to[i] = *from.at(i, j);
    }
}

}  // namespace

void copy_mirrored(copier copy, void* to, index_t ld, const operand& x, range rows, range cols) noexcept {
    with_blas_type(x.type, [&]<class T>(T) { mirror_into(copy, static_cast<T*>(to), ld, x, rows, cols); });
}

/// A panel that crosses the diagonal is left unwritten beyond its square, as no tile reads it there.
void packer::pack_triangle(std::byte* to, range extent, range depth) const noexcept {
    const bool is_lower = source_.stored == part::lower;
    const auto place = [&](index_t row, index_t step) {
        return to + (row - extent.first) / width_ * panel_bytes(depth.size()) +
               (step - depth.first) * width_ * format_.element_bytes;
    };
    const auto pack_if_any = [&](range rows, range steps) {
        if (!rows.empty() && !steps.empty()) pack_plain(place(rows.first, steps.first), rows, steps);
    };
    pack_if_any(extent & (is_lower ? range{depth.last, extent.last} : range{0, depth.first}), depth);
    for (const range rows : blocks(extent & depth, width_)) {
        pack_if_any(rows, is_lower ? range{depth.first, rows.first} : range{rows.last, depth.last});
        with_blas_type(source_.type, [&]<class T>(T) {
            pack_square(reinterpret_cast<T*>(place(rows.first, rows.first)), width_, source_, rows);
        });
    }
}

void packer::pack_by_copying(std::byte* to, range extent, range depth) const noexcept {
    for (const range rows : blocks(extent, width_)) {
        copy_block(copy_, to, width_, source_, rows, depth);
        with_sum_type(source_.type, [&]<class T>(T) {
            pad_rows(reinterpret_cast<T*>(to), width_, rows.size(), width_, depth.size());
        });
        to += panel_bytes(depth.size());
    }
}

}  // namespace pentad::detail
