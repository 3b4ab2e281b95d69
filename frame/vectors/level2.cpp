// Cuts a call of level 2 into pieces whose vectors stay in L1, and shares those among threads.
//
// Where a cut decides the order of a sum, it follows from the extents alone. The other cuts follow the
// threads, and fall between groups of columns.
#include <utility>

#include "frame/plan/vector_plan.hpp"
#include "frame/vectors/engine.hpp"
#include "frame/vectors/pivots.hpp"
#include "frame/vectors/stretch.hpp"

namespace pentad::detail {
namespace {

/// A multiple of every kernel's group of columns, and of the elements in a cache line.
constexpr index_t cut_unit = 16;

template <class T>
column_matrix<T> block_of(const column_matrix<T>& a, range rows, range cols) {
    return a.block(rows.first, cols.first, rows.size(), cols.size());
}

/// The rows that have an element in any of these columns, and the reverse.
template <class T>
range rows_of(const column_matrix<T>& a, range cols) {
    return {a.first_row(cols.first), a.end_row(cols.last - 1)};
}
template <class T>
range columns_of(const column_matrix<T>& a, range rows) {
    return range{rows.first - a.bottom + 1, rows.last - a.top} & range{0, a.cols};
}

// ---- gemv ----

/// y[outputs] = alpha op(A)[outputs, inputs] x[inputs] + beta y[outputs], on this thread.
template <class T>
void multiply_part(const matrix_call<T>& c, range outputs, range inputs, const vector_kernels<T>& kernels) {
    const bool is_band = !c.a.is_rectangle();
    for (const range out : blocks(outputs, even_block(outputs.size(), vector_run<T>, cut_unit))) {
        const stretch<T> y(kernels, c.y, out, false, c.beta != T{});
        T beta = c.beta;
        if (is_band) scale_output(kernels, out.size(), std::exchange(beta, T{1}), {y.data()});
        const range met = inputs & (c.transposes ? rows_of(c.a, out) : columns_of(c.a, out));
        const index_t start = met.first - (met.first - inputs.first) % vector_run<T>;
        for (const range run : blocks({start, met.last}, vector_run<T>)) {
            const range in = run & met;
            if (in.empty()) continue;
            const stretch<T> x(kernels, c.x, in, c.conjugates_x);
            (c.transposes ? kernels.dot_columns : kernels.add_columns)(
                {.a = c.transposes ? block_of(c.a, in, out) : block_of(c.a, out, in),
                 .alpha = c.alpha,
                 .beta = std::exchange(beta, T{1}),
                 .x_down = x.data(),
                 .y_down = y.data(),
                 .x_across = {x.data()},
                 .y_across = {y.data()},
                 .is_band = is_band,
                 .conjugate = c.conjugates_a});
        }
        y.write_back();
    }
}

/// A short y cannot be shared well, so the inputs are cut into blocks of this many, whose sums are added in
/// order. Zero for any other y.
template <class T>
index_t inputs_per_task(const matrix_call<T>& c) {
    constexpr index_t few_rows = vector_run<T> / 8;
    constexpr index_t few_columns = 64;
    if (!c.a.is_rectangle() || (c.transposes ? c.a.cols > few_columns : c.a.rows > few_rows)) return 0;
    const index_t inputs = c.transposes ? c.a.rows : c.a.cols;
    const index_t most = c.transposes ? vector_run<T> : ceil_div(unshared_elements<T>, c.a.rows);
    if (inputs <= most) return 0;
    return round_up(ceil_div(inputs, round_up(ceil_div(inputs, most), 2)), cut_unit);
}

template <class T>
void multiply(const matrix_call<T>& c, const crew& workers) {
    const vector_kernels<T>& kernels = workers.kernels<T>();
    const index_t outputs = c.transposes ? c.a.cols : c.a.rows;
    const range inputs = {0, c.transposes ? c.a.rows : c.a.cols};
    const index_t block = inputs_per_task(c);
    if (block == 0)
        return workers.for_each_share(outputs, cut_unit,
                                      [&](range share) { multiply_part(c, share, inputs, kernels); });

    const auto compute = [&](index_t task, void* partial) {
        matrix_call<T> apart = c;
        apart.y = {static_cast<T*>(partial)}, apart.alpha = T{1}, apart.beta = T{};
        multiply_part(apart, {0, outputs}, inputs.block(task, block), kernels);
    };
    const auto fold = [&](index_t task, const void* partial) {
        kernels.axpby(outputs, c.alpha, {static_cast<const T*>(partial)}, task == 0 ? c.beta : T{1}, c.y,
                      false);
    };
    workers.fold_in_order(ceil_div(inputs.last, block), outputs * index_t{sizeof(T)}, compute, fold);
}

// ---- symv and the updates ----

/// Numbers the pieces of a matrix: panels of columns, each cut into runs of rows from the diagonal outward.
/// So no cut crosses the diagonal. A piece may be empty. The panels are taken from both ends in turn, so that
/// equal shares of the numbers are equal shares of a triangle.
template <class T>
class pieces {
public:
    static constexpr index_t widest = 128;

    explicit pieces(const matrix_call<T>& c)
        : a_(c.a),
          from_below_(c.stored == part::upper),
          width_(round_up(ceil_div(a_.cols, round_up(ceil_div(a_.cols, widest), 4)), 8)),
          panels_(ceil_div(a_.cols, width_)),
          height_(std::min({a_.rows, a_.bottom - a_.top + width_, vector_run<T>})),
          runs_(ceil_div(std::min(a_.rows, a_.bottom - a_.top + width_), height_)) {}

    index_t count() const { return panels_ * runs_; }
    index_t width() const { return width_; }
    index_t height() const { return height_; }
    range cols(index_t piece) const {
        return range{0, a_.cols}.block(from_both_ends(piece / runs_, panels_), width_);
    }
    range rows(index_t piece) const {
        const range all = rows_of(a_, cols(piece));
        const index_t skipped = piece % runs_ * height_;
        const index_t first = from_below_ ? all.last - skipped - height_ : all.first + skipped;
        return all & range{first, first + height_};
    }

private:
    const column_matrix<T>& a_;
    bool from_below_;
    index_t width_, panels_, height_, runs_;
};

/// Adds a piece's products to y_down and y_across.
template <class T>
void add_mirrored(const matrix_call<T>& c, range rows, range cols, T alpha, T* y_down, T* y_across,
                  const vector_kernels<T>& kernels) {
    const stretch<T> down(kernels, c.x, rows, c.conjugates_x);
    const stretch<T, whole_triangle> across(kernels, c.x, cols, c.conjugates_x);
    kernels.add_mirrored({.a = block_of(c.a, rows, cols),
                          .alpha = alpha,
                          .x_down = down.data(),
                          .y_down = y_down,
                          .x_across = {across.data()},
                          .y_across = {y_across},
                          .stored = c.stored,
                          .conjugate = c.conjugates_a});
}

template <class T>
void multiply_symmetric(const matrix_call<T>& c, const crew& workers) {
    const vector_kernels<T>& kernels = workers.kernels<T>();
    const range all = {0, c.a.rows};
    scale_output(kernels, all.size(), c.beta, c.y);
    if (all.size() <= whole_triangle) {
        const stretch<T, whole_triangle> y(kernels, c.y, all);
        add_mirrored(c, all, all, c.alpha, y.data(), y.data(), kernels);
        return y.write_back();
    }

    // Every piece adds to two parts of y, so each has sums of its own: first for its columns, then its rows.
    const pieces<T> cut(c);
    const auto compute = [&](index_t piece, void* partial) {
        const range rows = cut.rows(piece);
        if (rows.empty()) return;
        T* const sums = static_cast<T*>(partial);
        std::fill_n(sums, cut.width() + rows.size(), T{});
        add_mirrored(c, rows, cut.cols(piece), T{1}, sums + cut.width(), sums, kernels);
    };
    const auto fold = [&](index_t piece, const void* partial) {
        const range rows = cut.rows(piece);
        const range cols = cut.cols(piece);
        if (rows.empty()) return;
        const T* const sums = static_cast<const T*>(partial);
        kernels.axpy(cols.size(), c.alpha, {sums}, c.y.from(cols.first));
        kernels.axpy(rows.size(), c.alpha, {sums + cut.width()}, c.y.from(rows.first));
    };
    static_assert((pieces<T>::widest + vector_run<T>)*sizeof(T) <= crew::max_partial_bytes);
    workers.fold_in_order(cut.count(), (cut.width() + cut.height()) * index_t{sizeof(T)}, compute, fold);
}

template <class T>
void update(const matrix_call<T>& c, const crew& workers) {
    const vector_kernels<T>& kernels = workers.kernels<T>();
    const pieces<T> cut(c);
    workers.for_each(cut.count(), [&](index_t piece) {
        const range rows = cut.rows(piece);
        const range cols = cut.cols(piece);
        if (rows.empty()) return;
        using short_stretch = stretch<T, pieces<T>::widest>;
        const bool has_y = c.op != vector_operation::syr;
        const stretch<T> x_down(kernels, c.x, rows, c.conjugates_x);
        const short_stretch y_across(kernels, has_y ? c.y : c.x, cols,
                                     has_y ? c.conjugates_y : c.conjugates_x);
        matrix_vector<T> args = {.a = block_of(c.a, rows, cols),
                                 .alpha = c.alpha,
                                 .x_down = x_down.data(),
                                 .y_across = {y_across.data()},
                                 .stored = c.stored,
                                 .conjugate = c.stored != part::whole};
        if (c.op != vector_operation::syr2) return kernels.update(args);
        const stretch<T> y_down(kernels, c.y, rows, c.conjugates_y);
        const short_stretch x_across(kernels, c.x, cols, c.conjugates_x);
        args.y_down = y_down.data(), args.x_across = {x_across.data()};
        kernels.update(args);
    });
}

// ---- trmv and trsv ----

template <class T>
void apply_diagonal_block(const matrix_call<T>& c, range block, const vector_kernels<T>& kernels) {
    const stretch<T, whole_triangle> x(kernels, c.x, block);
    matrix_vector<T> args = {.a = block_of(c.a, block, block),
                             .y_down = x.data(),
                             .stored = c.stored,
                             .conjugate = c.conjugates_a,
                             .transposes = c.transposes,
                             .unit_diagonal = c.unit_diagonal,
                             .solves = c.op == vector_operation::trsv};
    alignas(pivot<T>) std::byte room[is_complex<T> ? whole_triangle * sizeof(pivot<T>) : 1];
    if constexpr (is_complex<T>) {
        auto* const pivots = reinterpret_cast<pivot<T>*>(room);
        for (index_t j = 0; args.solves && !c.unit_diagonal && j < block.size(); ++j) {
            const T diagonal = args.a.column(j)[j];
            pivots[j] = invert(c.conjugates_a ? std::conj(diagonal) : diagonal);
        }
        args.pivots = pivots;
    }
    kernels.triangle(args);
    x.write_back();
}

/// As the kernel does with its groups: each panel of columns is a block on the diagonal, and a gemv beside
/// it.
template <class T>
void apply_triangle(const matrix_call<T>& c, const crew& workers) {
    const bool solves = c.op == vector_operation::trsv;
    const bool is_lower = c.stored == part::lower;
    const bool from_left = (is_lower != c.transposes) == solves;
    const index_t n = c.a.cols;
    const index_t panels = ceil_div(n, whole_triangle);
    for (index_t done = 0; done < panels; ++done) {
        const range cols = range{0, n}.block(from_left ? done : panels - 1 - done, whole_triangle);
        const range rows = rows_of(c.a, cols) & (is_lower ? range{cols.last, n} : range{0, cols.first});
        if (solves != c.transposes) apply_diagonal_block(c, cols, workers.kernels<T>());
        if (!rows.empty()) {
            matrix_call<T> beside = c;
            beside.a = block_of(c.a, rows, cols);
            beside.x = c.x.from(c.transposes ? rows.first : cols.first);
            beside.y = c.x.from(c.transposes ? cols.first : rows.first);
            beside.alpha = solves ? T{-1} : T{1}, beside.beta = T{1};
            multiply(beside, workers);
        }
        if (solves == c.transposes) apply_diagonal_block(c, cols, workers.kernels<T>());
    }
}

}  // namespace

template <class T>
index_t traffic_of(const matrix_call<T>& call) noexcept {
    const index_t band = call.a.bottom - call.a.top;
    return matrix_traffic(std::min(call.a.rows, band), call.a.cols, call.stored, call.is_triangular(),
                          sizeof(T));
}

template <class T>
void execute(const matrix_call<T>& call, const crew& workers) noexcept {
    using enum vector_operation;
    if (call.a.rows == 0 || call.a.cols == 0 || try_at_once(workers.kernels<T>(), call)) return;
    if (call.is_triangular()) return apply_triangle(call, workers);
    const bool has_output_vector = call.op == gemv || call.op == symv;
    if (call.alpha == T{}) {
        const index_t outputs = call.transposes ? call.a.cols : call.a.rows;
        if (has_output_vector) scale_output(workers.kernels<T>(), outputs, call.beta, call.y);
        return;
    }
    if (!has_output_vector) return update(call, workers);
    call.op == gemv ? multiply(call, workers) : multiply_symmetric(call, workers);
}

#define PENTAD_INSTANTIATE(T)                                    \
    template index_t traffic_of(const matrix_call<T>&) noexcept; \
    template void execute(const matrix_call<T>&, const crew&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
