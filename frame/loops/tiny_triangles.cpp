// Tiny products with a symmetric operand, or with one triangle of C. A square on the stack makes plain ones
// of them, with the bits that the other paths give.
#include "frame/loops/engine.hpp"
#include "frame/loops/staging.hpp"

namespace pentad::detail {
namespace {

/// A strip of columns at a time. Its square on the diagonal is summed apart, and the rest in place. `p` is
/// changed in place, as a copy of it would wait for the stores that had just made it.
template <class T>
void update_triangle(product<T>& p, const operand& c, const method& by, T* square) {
    const tile_set<T>& tiles = tiles_of<T>(by);
    const index_t n = p.n;
    const T* const a = p.a.data;
    const T* const b = p.b.data;
    const strided<T> output = p.c;
    const T alpha = p.alpha;
    const T beta = p.beta;
    const auto multiply = [&](range rows, range cols, T* to, index_t ld) {
        p.m = rows.size(), p.n = cols.size();
        p.a.data = a + rows.first * p.a.rs, p.b.data = b + cols.first * p.b.cs;
        p.c.data = to, p.c.cs = ld;
        tiles.tiny(p);
    };
    // A narrower strip does not repay its three calls, and the square of a wider one would not fit.
    const index_t width = std::clamp<index_t>(by.lanes, 8 / parts<T>, sizeof(T) == 4 ? 16 : 8);
    for (range cols = {}; cols.last < n;) {
        cols = {cols.last, n - cols.last < width + width / 2 ? n : cols.last + width};
        clear_for_sums(square, cols.size() * cols.size());
        p.alpha = p.beta = T{1};
        multiply(cols, cols, square, cols.size());
        p.alpha = alpha, p.beta = beta;
        if (const range rows = c.stored == part::lower ? range{cols.last, n} : range{0, cols.first};
            !rows.empty())
            multiply(rows, cols, output.at(rows.first, cols.first), output.cs);
        const strided<T> corner = output.from(cols.first, cols.first);
        clear_imaginary_diagonal(c, corner, cols, cols);
        tiles.fold(triangle_fold(c.stored, corner, {square, 1, cols.size()}, cols, cols, alpha, beta));
        clear_imaginary_diagonal(c, corner, cols, cols);
    }
}

template <class T>
void run(const problem& given, const config& tuning) {
    const method& by = *tuning.first<T>().by;
    alignas(cache_line) std::byte room[tiny_copy_bytes];
    auto* const copied = reinterpret_cast<T*>(room);
    const sum_kernels& sums = tuning.sums_of<T>();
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
            sums.copy(copied, p.m, p.a.untyped(), p.m, p.k);
            p.a = {copied, 1, p.m};
        }
        return update_triangle(p, given.c, by, reinterpret_cast<T*>(room + tiny_copy_bytes / 2));
    }
    const bool is_left = given.a.stored != part::whole;
    sums.mirror(copied, p.k, is_left ? given.a : given.b, 0, p.k);
    (is_left ? p.a : p.b) = {copied, 1, p.k};
    tiles_of<T>(by).tiny(p);
}

}  // namespace

void run_tiny_with_triangle(const problem& p, const config& tuning) noexcept {
    with_blas_type(p.sum,
                   [&]<class T>(T) { p.c.rs == 1 ? run<T>(p, tuning) : run<T>(transposed(p), tuning); });
}

}  // namespace pentad::detail
