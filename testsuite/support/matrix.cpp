#include "testsuite/support/matrix.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace pentad::test {
namespace {

/// Poison reaches this far past the side that is not flush: farther than any vector.
constexpr index_t margin_bytes = 256;

/// A layout's measures, in elements.
struct geometry {
    index_t length, lines, line_span, line_stride, span;

    geometry(index_t m, index_t n, const layout& how)
        : length(std::max<index_t>(how.row_major ? n : m, 1)),
          lines(std::max<index_t>(how.row_major ? m : n, 1)),
          line_span((length - 1) * std::abs(how.step) + 1),
          line_stride((line_span + how.pad) * how.line_step),
          span(how.fenced ? line_span : (lines - 1) * std::abs(line_stride) + line_span) {}
};

index_t stretch_bytes(const geometry& g, const layout& how, const untyped_matrix::element_type& type) {
    return g.span * type.bytes + how.shift * type.real_bytes + margin_bytes;
}

guarded_buffer allocate(const geometry& g, const layout& how, const untyped_matrix::element_type& type) {
    const index_t runs = how.fenced ? (g.lines - 1) * std::abs(how.line_step) + 1 : 1;
    return guarded_buffer(static_cast<std::size_t>(stretch_bytes(g, how, type)),
                          static_cast<std::size_t>(runs));
}

/// Steps are in bytes, between rows and between columns.
struct walk {
    index_t row, col;
};

void copy_elements(std::byte* to, walk out, const std::byte* from, walk in, index_t m, index_t n,
                   index_t bytes) {
    const index_t run = out.row == bytes && in.row == bytes ? m : 1;
    for (index_t j = 0; j < n; ++j)
        for (index_t i = 0; i < m; i += run)
            std::memcpy(to + i * out.row + j * out.col, from + i * in.row + j * in.col,
                        static_cast<std::size_t>(run * bytes));
}

}  // namespace

layout random_layout(random_source& random, bool is_output) {
    layout how;
    how.row_major = random.one_in(2);
    how.pad = random.pick<index_t>({0, 0, 1, 3, 16});
    if (random.one_in(6)) how.step = random.pick<index_t>({2, -1, -3, is_output ? 3 : 0});
    if (random.one_in(10)) how.line_step = random.pick<index_t>({-1, is_output ? -2 : 0});
    how.at_start = random.one_in(3);
    if (random.one_in(5)) how.shift = random.between(1, 15);
    return how;
}

detail::strided<void> strides_of(index_t m, index_t n, const layout& how) {
    const detail::strided<void> by_columns = {nullptr, how.step, geometry(m, n, how).line_stride};
    return how.row_major ? by_columns.transposed() : by_columns;
}

untyped_matrix::untyped_matrix(index_t m, index_t n, const layout& how, const element_type& type)
    : m_(m), n_(n), bytes_(type.bytes), memory_(allocate({m, n, how}, how, type)) {
    const geometry g(m, n, how);
    const auto run_stride = static_cast<index_t>(memory_.run_stride());
    line_stride_ = how.fenced ? run_stride / bytes_ * how.line_step : g.line_stride;
    rs_ = how.row_major ? line_stride_ : how.step;
    cs_ = how.row_major ? how.step : line_stride_;

    const index_t stretch = stretch_bytes(g, how, type);
    watched_ = how.at_start ? memory_.begin() : memory_.end() - stretch;
    std::byte* lowest = watched_ + (how.at_start ? how.shift * type.real_bytes : margin_bytes);
    const index_t below_origin =
        (g.length - 1) * std::min<index_t>(how.step, 0) + (g.lines - 1) * std::min<index_t>(line_stride_, 0);
    origin_ = lowest - below_origin * bytes_;

    pattern_.resize(static_cast<std::size_t>(stretch));
    std::memcpy(pattern_.data(), type.poison, static_cast<std::size_t>(type.real_bytes));
    for (index_t done = type.real_bytes; done < stretch; done *= 2)
        std::memcpy(pattern_.data() + done, pattern_.data(),
                    static_cast<std::size_t>(std::min(done, stretch - done)));
    if (how.fenced) stretches_ = (g.lines - 1) * std::abs(how.line_step) + 1;
    for (index_t run = 0; run < stretches_; ++run)
        std::memcpy(watched_ + run * run_stride, pattern_.data(), pattern_.size());
}

void untyped_matrix::store(const void* columns) {
    copy_elements(origin_, {rs_ * bytes_, cs_ * bytes_}, static_cast<const std::byte*>(columns),
                  {bytes_, m_ * bytes_}, m_, n_, bytes_);
}

void untyped_matrix::load(void* columns) const {
    copy_elements(static_cast<std::byte*>(columns), {bytes_, m_ * bytes_}, origin_,
                  {rs_ * bytes_, cs_ * bytes_}, m_, n_, bytes_);
}

bool untyped_matrix::gaps_intact() const {
    // Copy the stretches side by side, and poison the elements in the copy.
    const auto stretch = static_cast<index_t>(pattern_.size());
    const auto run_stride = static_cast<index_t>(memory_.run_stride());
    std::vector<std::byte> copy(static_cast<std::size_t>(stretches_ * stretch));
    copy_elements(copy.data(), {0, stretch}, watched_, {0, run_stride}, 1, stretches_, stretch);
    const auto in_copy = [&](index_t offset) {
        return stretches_ == 1 ? offset : offset / run_stride * stretch + offset % run_stride;
    };
    copy_elements(copy.data() + in_copy(origin_ - watched_), {in_copy(rs_ * bytes_), in_copy(cs_ * bytes_)},
                  pattern_.data(), {0, 0}, m_, n_, bytes_);
    for (index_t run = 0; run < stretches_; ++run)
        if (std::memcmp(copy.data() + run * stretch, pattern_.data(), pattern_.size()) != 0) return false;
    return true;
}

}  // namespace pentad::test
