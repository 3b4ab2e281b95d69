// Reads operands into buffers: micropanels for the five loops, plain columns for the direct tiles.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

inline index_t panel_bytes(panel_format format, index_t width, index_t k) {
    return round_up(width * (round_up(k, format.group) * format.element_bytes + format.trailer_bytes),
                    cache_line);
}

/// An operand as extent x k: A, or B transposed.
template <class T>
struct operand {
    strided<const T> data;
    operand_traits<T> traits;

    operand transposed() const {
        operand t{data.transposed(), traits};
        t.traits.stored = detail::transposed(traits.stored);
        return t;
    }
};

/// A symmetric or Hermitian block: what lies in the stored triangle is copied, and the rest is mirrored.
template <class T>
void copy_mirrored(const kernel_slots<T>& slots, T* to, index_t ld, const operand<T>& x, range rows,
                   range cols) {
    const auto copy = [&](range r, range c, bool stored) {
        if (r.empty() || c.empty()) return;
        T* const out = to + (r.first - rows.first) + (c.first - cols.first) * ld;
        slots.copy(out, ld, (stored ? x.data : x.data.transposed()).from(r.first, c.first), r.size(),
                   c.size());
        if constexpr (is_complex<T>) {
            if (stored || !x.traits.hermitian) return;
            for (index_t j = 0; j < c.size(); ++j) {
                for (index_t i = 0; i < r.size(); ++i) out[i + j * ld] = std::conj(out[i + j * ld]);
            }
        }
    };
    const bool lower = x.traits.stored == part::lower;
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
                T value = stored ? *x.data.at(i, j) : *x.data.at(j, i);
                if constexpr (is_complex<T>) {
                    if (x.traits.hermitian) value.imag(i == j ? 0 : stored ? value.imag() : -value.imag());
                }
                to[(i - rows.first) + (j - cols.first) * ld] = value;
            }
        }
    }
}

/// Copies x(rows, cols) to columns that are `ld` apart.
template <class T>
void copy_block(const config& tuning, sum_t<T>* to, index_t ld, const operand<T>& x, range rows, range cols) {
    const kernel_slots<T>& slots = *tuning.get<T>().companion->slots;
    if constexpr (std::is_same_v<T, sum_t<T>>) {
        if (x.traits.stored != part::whole) return copy_mirrored(slots, to, ld, x, rows, cols);
    }
    slots.copy(to, ld, x.data.from(rows.first, cols.first), rows.size(), cols.size());
}

/// Repeats the last live row, which raises no flag that the product does not, as zeros times Inf would.
template <class T>
void pad_rows(T* panel, index_t ld, index_t live, index_t rows, index_t cols) {
    for (index_t j = 0; live < rows && j < cols; ++j, panel += ld)
        std::fill(panel + live, panel + rows, panel[live - 1]);
}

enum class factor : std::uint8_t { a, b };

/// Packs one side of a product for one kernel.
template <class T>
class packer {
public:
    packer(const config& tuning, const gemm_kernel<T>& kernel, factor which, const operand<T>& source)
        : tuning_(tuning), source_(source), width_(which == factor::a ? kernel.mr : kernel.nr) {
        if (const kernel_slots<T>* slots = kernel.slots) {
            format_ = which == factor::a ? slots->a_format : slots->b_format;
            if (source.traits.stored == part::whole)
                slot_ = which == factor::a ? slots->pack_a : slots->pack_b;
        }
    }

    packer(const job<T>& work, factor which)
        : packer(work.tuning, work.kernel, which,
                 which == factor::a ? operand<T>{work.a, work.a_traits}
                                    : operand<T>{work.b, work.b_traits}.transposed()) {}

    void point_at(const T* data) { source_.data.data = data; }
    index_t width() const { return width_; }
    const prepacked<T>* already_packed() const { return source_.traits.packed; }
    index_t panel_bytes(index_t k) const { return detail::panel_bytes(format_, width_, k); }
    index_t bytes(index_t extent, index_t k) const { return ceil_div(extent, width_) * panel_bytes(k); }

    void pack(std::byte* to, range extent, range depth) const {
        if (slot_ != nullptr) {
            return slot_({to, source_.data.from(extent.first, depth.first), extent.size(), depth.size(),
                          source_.traits.is_unsigned});
        }
        for (const range rows : blocks(extent, width_)) {
            auto* const panel = reinterpret_cast<sum_t<T>*>(to);
            copy_block(tuning_, panel, width_, source_, rows, depth);
            pad_rows(panel, width_, rows.size(), width_, depth.size());
            to += panel_bytes(depth.size());
        }
    }

private:
    const config& tuning_;
    operand<T> source_;
    index_t width_;
    panel_format format_{sizeof(sum_t<T>)};
    void (*slot_)(const pack_args<T>&) = nullptr;
};

}  // namespace pentad::detail
