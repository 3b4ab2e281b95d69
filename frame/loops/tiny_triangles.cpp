// Tiny products with a symmetric operand, or with one triangle of C. A square on the stack makes plain ones
// of them, with the bits that the other paths give.
#include "frame/loops/engine.hpp"
#include "frame/loops/packing.hpp"
#include "frame/loops/staging.hpp"

namespace pentad::detail {
namespace {

/// A strip of columns at a time. Its square on the diagonal is summed apart, and the rest in place.
template <class T>
void update_triangle(const product<T>& whole, const operand& c, const method& by, T* square) {
    const tile_set<T>& tiles = tiles_of<T>(by);
    const auto multiply = [&](product<T> p, range rows, range cols) {
        p.m = rows.size(), p.n = cols.size();
        p.a = p.a.from(rows.first, 0), p.b = p.b.from(0, cols.first);
        tiles.tiny(p);
    };
    // A narrower strip does not repay its three calls, and the square of a wider one would not fit.
    const index_t width = std::clamp<index_t>(by.lanes, 8, sizeof(T) == 4 ? 16 : 8);
    for (range cols = {}; cols.last < whole.n;) {
        cols = {cols.last, whole.n - cols.last < width + width / 2 ? whole.n : cols.last + width};
        product<T> p = whole;
        if (const range rows = c.stored == part::lower ? range{cols.last, whole.m} : range{0, cols.first};
            !rows.empty()) {
            p.c = whole.c.from(rows.first, cols.first);
            multiply(p, rows, cols);
        }
        p.c = {square, 1, cols.size()}, p.alpha = p.beta = T{1};
        clear_for_sums(square, cols.size() * cols.size());
        multiply(p, cols, cols);
        const strided<T> corner = whole.c.from(cols.first, cols.first);
        clear_imaginary_diagonal(c, corner, cols, cols);
        tiles.fold(triangle_fold(c.stored, corner, p.c, cols, cols, whole.alpha, whole.beta));
        clear_imaginary_diagonal(c, corner, cols, cols);
    }
}

template <class T>
void run(const problem& given, const config& tuning) {
    const method& by = *tuning.first<T>().by;
    alignas(cache_line) std::byte room[tiny_copy_bytes];
    auto* const copied = reinterpret_cast<T*>(room);
    const copier copy = tuning.sums_of<T>().copy;
    product<T> p = {given.m(),
                    given.n(),
                    given.k(),
                    given.a.as<const T>(),
                    given.b.as<const T>(),
                    given.c.as<T>(),
                    given.alpha.as<T>(),
                    given.beta.as<T>(),
                    given.a.conjugate,
                    given.b.conjugate};
    if (given.c.stored != part::whole) {
        if (p.a.rs != 1 && p.m > 1) {
            copy(copied, p.m, p.a.untyped(), p.m, p.k);
            p.a = {copied, 1, p.m};
        }
        return update_triangle(p, given.c, by, reinterpret_cast<T*>(room + tiny_copy_bytes / 2));
    }
    const bool is_left = given.a.stored != part::whole;
    copy_mirrored(copy, copied, p.k, is_left ? given.a : given.b, {0, p.k}, {0, p.k});
    (is_left ? p.a : p.b) = {copied, 1, p.k};
    tiles_of<T>(by).tiny(p);
}

}  // namespace

void run_tiny_with_triangle(const problem& p, const config& tuning) noexcept {
    with_blas_type(p.sum,
                   [&]<class T>(T) { p.c.rs == 1 ? run<T>(p, tuning) : run<T>(transposed(p), tuning); });
}

}  // namespace pentad::detail
