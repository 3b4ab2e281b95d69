// Reads operands into buffers: micropanels for the five loops, plain columns for the direct tiles.
#pragma once

#include "frame/loops/job.hpp"

namespace pentad::detail {

/// A symmetric or Hermitian block: what lies in the stored triangle is copied, and the rest is mirrored.
void copy_mirrored(const sum_kernels& sums, void* to, index_t ld, const operand& x, range rows,
                   range cols) noexcept;

/// Copies x(rows, cols) to columns of sums that are `ld` apart.
inline void copy_block(copier copy, const sum_kernels& sums, void* to, index_t ld, const operand& x,
                       range rows, range cols) {
    if (x.stored != part::whole) return copy_mirrored(sums, to, ld, x, rows, cols);
    copy(to, ld, x.from(rows.first, cols.first), rows.size(), cols.size());
}

/// Repeats the last live row, which raises no flag that the product does not, as zeros times Inf would.
template <class T>
void pad_rows(T* panel, index_t ld, index_t live, index_t rows, index_t cols) {
    for (index_t j = 0; live < rows && j < cols; ++j, panel += ld)
        std::fill(panel + live, panel + rows, panel[live - 1]);
}

enum class factor : std::uint8_t { a, b };

/// Packs one side of a product for one method.
class packer {
public:
    /// `source` is extent x k: A, or B transposed.
    packer(const method& by, factor which, const operand& source, const sum_kernels& sums,
           bool is_trmm = false)
        : source_(source),
          width_(which == factor::a ? by.mr : by.nr),
          format_((which == factor::a ? by.a : by.b).format),
          is_triangle_(is_trmm && source.stored != part::whole),
          pack_(source.stored == part::whole || is_triangle_ ? (which == factor::a ? by.a : by.b).pack
                                                             : nullptr),
          sums_(&sums) {}

    packer(const untyped_job& work, factor which)
        : packer(work.by(), which, which == factor::a ? work.a : transposed(work.b), work.sums,
                 work.is_trmm) {}

    /// Makes the unconverted panels of A that the method's direct or thin tiles read.
    void keep_elements_as_given(const method& by) {
        format_ = by.a.format_as_is;
        pack_ = by.a.pack_as_is;
    }

    void point_at(const void* data) { source_.data = data; }
    const operand& source() const { return source_; }
    index_t width() const { return width_; }
    panel_format format() const { return format_; }
    index_t panel_bytes(index_t k) const { return detail::panel_bytes(format_, width_, k); }
    index_t bytes(index_t extent, index_t k) const { return ceil_div(extent, width_) * panel_bytes(k); }

    void pack(std::byte* to, range extent, range depth) const {
        if (source_.packed != nullptr) return source_.packed->decode(*source_.packed, to, extent, depth);
        if (pack_ == nullptr) return pack_by_copying(to, extent, depth);
        is_triangle_ ? pack_triangle(to, extent, depth) : pack_plain(to, extent, depth);
    }

private:
    void pack_plain(std::byte* to, range extent, range depth) const {
        pack_(
            {to, source_.from(extent.first, depth.first), extent.size(), depth.size(), source_.is_unsigned});
    }
    void pack_triangle(std::byte* to, range extent, range depth) const noexcept;
    void pack_by_copying(std::byte* to, range extent, range depth) const noexcept;

    operand source_;
    index_t width_;
    panel_format format_;
    bool is_triangle_;
    panel_packer pack_;
    const sum_kernels* sums_;
};

}  // namespace pentad::detail
