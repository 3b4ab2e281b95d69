#include "frame/loops/packing.hpp"

namespace pentad::detail {
namespace {

template <class T>
void mirror_into(copier copy_elements, T* to, index_t ld, const operand& x, range rows, range cols) {
    const strided<const T> from = x.as<const T>();
    const auto copy = [&](range r, range c, bool stored) {
        if (r.empty() || c.empty()) return;
        T* const out = to + (r.first - rows.first) + (c.first - cols.first) * ld;
        copy_elements(out, ld, (stored ? from : from.transposed()).from(r.first, c.first).untyped(), r.size(),
                      c.size());
        if constexpr (is_complex<T>) {
            if (stored || !x.hermitian) return;
            for (index_t j = 0; j < c.size(); ++j) {
                for (index_t i = 0; i < r.size(); ++i) out[i + j * ld] = std::conj(out[i + j * ld]);
            }
        }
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
            for (index_t i = strip.first; i < strip.last; ++i) {
                const bool stored = lower ? i >= j : i <= j;
                T value = stored ? *from.at(i, j) : *from.at(j, i);
                if constexpr (is_complex<T>) {
                    if (x.hermitian) value.imag(i == j ? 0 : stored ? value.imag() : -value.imag());
                }
                to[(i - rows.first) + (j - cols.first) * ld] = value;
            }
        }
    }
}

}  // namespace

void copy_mirrored(copier copy, void* to, index_t ld, const operand& x, range rows, range cols) noexcept {
    with_blas_type(x.type, [&]<class T>(T) { mirror_into(copy, static_cast<T*>(to), ld, x, rows, cols); });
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
