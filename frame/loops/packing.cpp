#include "frame/loops/packing.hpp"

namespace pentad::detail {
namespace {

template <class T>
void mirror_into(const sum_kernels& sums, T* to, index_t ld, const operand& x, range rows, range cols) {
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
        sums.copy(place(r.first, c.first), ld,
                  (stored ? from : from.transposed()).from(r.first, c.first).untyped(), r.size(), c.size());
        if (!stored) conjugate(r, c);
    };
    const bool lower = x.stored == part::lower;
    const range square = rows & cols;
    if (square.empty()) return copy(rows, cols, (rows.first >= cols.last) == lower);
    copy({rows.first, square.first}, cols, !lower);
    copy({square.last, rows.last}, cols, lower);
    constexpr index_t strip_rows = 32;  // a larger square would be written in an order that leaves L1
    for (const range strip : blocks(square, strip_rows)) {
        copy(strip, {cols.first, strip.first}, lower);
        sums.mirror(place(strip.first, strip.first), ld, x, strip.first, strip.size());
        copy(strip, {strip.last, cols.last}, !lower);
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

void copy_mirrored(const sum_kernels& sums, void* to, index_t ld, const operand& x, range rows,
                   range cols) noexcept {
    with_blas_type(x.type, [&]<class T>(T) { mirror_into(sums, static_cast<T*>(to), ld, x, rows, cols); });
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
        copy_block(sums_->copy, *sums_, to, width_, source_, rows, depth);
        with_sum_type(source_.type, [&]<class T>(T) {
            pad_rows(reinterpret_cast<T*>(to), width_, rows.size(), width_, depth.size());
        });
        to += panel_bytes(depth.size());
    }
}

}  // namespace pentad::detail
