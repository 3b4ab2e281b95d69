#include "frame/loops/normwise.hpp"

#include "frame/loops/execute.hpp"
#include "frame/loops/five_loops.hpp"
#include "frame/loops/scales.hpp"
#include "frame/loops/terms.hpp"
#include "frame/plan/halves.hpp"
#include "frame/plan/normwise_plan.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

/// What one k block of the five loops stands for.
struct term {
    index_t stretch, strassen, of_complex;

    term(const term_cuts& cuts, range depth, index_t parts) {
        const index_t block = depth.first / cuts.kc;
        const index_t real_products = parts == 2 ? std::ssize(complex_terms) : 1;
        stretch = block / cuts.terms;
        strassen = block % cuts.terms / real_products;
        of_complex = block % real_products;
    }
};

/// A, or B transposed, as the five loops see it: the sums of each term, side by side.
template <class T>
struct summed_operand : prepacked {
    const term_cuts& cuts;
    operand source;
    const real_t<T>* scales;
    factor which;
    void (*pack)(const sum_pack_args<T>&);

    summed_operand(const term_cuts& how, const operand& x, const real_t<T>* of_rows, factor side,
                   const normwise_method<T>& by)
        : prepacked{.extent = side == factor::a ? how.part_m : how.part_n,
                    .width = side == factor::a ? by.mr : by.nr,
                    .format = by.a.format,
                    .decode = pack_term},
          cuts(how),
          source(x),
          scales(of_rows),
          which(side),
          pack(side == factor::a ? by.pack_a : by.pack_b) {}

    int sign_of(const term& t, index_t part, index_t k_part) const {
        return which == factor::a ? sign_in_term(&strassen_term::a, t.strassen, part, k_part, cuts.parts)
                                  : sign_in_term(&strassen_term::b, t.strassen, k_part, part, cuts.parts);
    }

    static void pack_term(const prepacked& self, std::byte* to, range rows, range depth) {
        const auto& x = static_cast<const summed_operand&>(self);
        const term t(x.cuts, depth, parts<T>);
        const complex_term& mix = complex_terms[t.of_complex];
        sum_pack_args<T> args = {to,
                                 panel_bytes(x.format, x.width, x.cuts.kc),
                                 rows.size(),
                                 x.cuts.kc,
                                 x.source.rs,
                                 x.source.cs,
                                 real_t<T>(mix.of_real),
                                 real_t<T>(x.source.conjugate ? -mix.of_imaginary : mix.of_imaginary),
                                 0,
                                 {}};
        for (index_t k_part = 0; k_part < x.cuts.parts; ++k_part) {
            const range steps = range{0, x.source.cols}.block(t.stretch * x.cuts.parts + k_part, x.cuts.kc);
            for (index_t part = 0; part < x.cuts.parts; ++part) {
                const index_t first = part * x.extent + rows.first;
                const int sign = x.sign_of(t, part, k_part);
                if (sign == 0 || steps.empty() || first >= x.source.rows) continue;
                args.blocks[args.count++] = {x.source.template as<const T>().at(first, steps.first),
                                             x.scales + first, x.source.rows - first, steps.size(),
                                             real_t<T>(sign)};
            }
        }
        x.pack(args);
    }
};

/// One section of C, with its scales found.
template <class T>
class section final : block_multiplier {
public:
    using real = real_t<T>;

    section(const problem& turned, const term_cuts& cuts, const normwise_method<T>& by,
            const real* row_scales, const real* col_scales)
        : p_(turned),
          cuts_(cuts),
          by_(by),
          a_(cuts, turned.a, row_scales, factor::a, by),
          b_(cuts, transposed(turned.b), col_scales, factor::b, by) {}

    void run(plan how, const config& tuning, executor* threads) const {
        problem terms = cuts_.as_product(p_, by_);
        terms.a.packed = &a_, terms.b.packed = &b_;
        how.route = path::packed, how.transpose = false;
        job<real> work(terms, how, tuning);
        work.whole_blocks = this;
        run_job(work, threads);
    }

private:
    T alpha_of(const term& t, int sign) const {
        const T alpha = p_.alpha.as<T>() * real(sign);
        if constexpr (is_complex<T>) {
            const complex_term& mix = complex_terms[t.of_complex];
            return alpha * T(mix.to_real, mix.to_imaginary);
        }
        return alpha;
    }

    /// Beta applies with the first term that a block of C receives.
    T beta_of(const term& t, index_t i, index_t j) const {
        bool is_first = t.stretch == 0 && t.of_complex == 0;
        for (index_t earlier = 0; is_first && earlier < t.strassen; ++earlier)
            is_first = sign_in_term(&strassen_term::c, earlier, i, j, cuts_.parts) == 0;
        return is_first ? p_.beta.as<T>() : T{1};
    }

    void add_targets(tile_run_args<T>& args, const term& t) const {
        for (index_t j = 0; j < cuts_.parts; ++j) {
            const range cols = range{0, p_.n()}.block(j, cuts_.part_n);
            for (index_t i = 0; i < cuts_.parts; ++i) {
                const range rows = range{0, p_.m()}.block(i, cuts_.part_m);
                const int sign = sign_in_term(&strassen_term::c, t.strassen, i, j, cuts_.parts);
                if (sign == 0 || rows.empty() || cols.empty()) continue;
                args.targets[args.count++] = {p_.c.as<T>().at(rows.first, cols.first),
                                              a_.scales + rows.first,
                                              b_.scales + cols.first,
                                              rows.size(),
                                              cols.size(),
                                              alpha_of(t, sign),
                                              beta_of(t, i, j)};
            }
        }
    }

    void multiply(panels& a, panels& b) const override {
        const range rows = a.extent();
        tile_run_args<T> args = {};
        args.a = a.first(), args.a_bytes = a.stride();
        args.b = b.first(), args.b_bytes = b.stride();
        args.k = cuts_.kc, args.tiles = rows.size() / by_.mr;
        args.ldc = p_.c.cs;
        add_targets(args, term(cuts_, a.depth(), parts<T>));
        a.need(rows.first);
        for (const range jr : blocks(b.extent(), by_.nr)) {  // loop 2
            b.need(jr.first);
            args.first = {rows.first, jr.first};
            args.of_next_run = jr.last < b.extent().last ? tile_corner{rows.first, jr.last}
                                                         : tile_corner{rows.last, b.extent().first};
            by_.run_tiles(args);
            args.b += args.b_bytes;
        }
    }

    const problem& p_;
    const term_cuts& cuts_;
    const normwise_method<T>& by_;
    summed_operand<T> a_, b_;
};

template <class T>
bool run(const problem& p, const plan& how, const resources& r, executor* threads) {
    using real = real_t<T>;
    const auto& by = static_cast<const normwise_method<T>&>(*how.by);
    const term_cuts cuts(p, by, how.strassen_levels, how.blocks.kc);
    static_assert(2 * largest_section * sizeof(real) <= workspace::reserve_bytes);
    workspace memory((cuts.section_m + cuts.section_n) * sizeof(real));
    if (memory.data() == nullptr) memory = workspace::reserve();
    auto* const row_scales = reinterpret_cast<real*>(memory.data());
    real* const col_scales = row_scales + cuts.section_m;

    exponent_range<real> of_a;
    exponent_range<real> of_b;
    const auto scale_rows = [&](range rows) {
        find_scales(row_scales, of_a, block_of(p.a, rows, {0, p.k()}), by, r, threads);
    };
    const auto scale_cols = [&](range cols) {
        find_scales(col_scales, of_b, transposed(block_of(p.b, {0, p.k()}, cols)), by, r, threads);
    };
    for (const range rows : blocks({0, p.m()}, cuts.section_m)) scale_rows(rows);
    for (const range cols : blocks({0, p.n()}, cuts.section_n)) scale_cols(cols);
    if (!stays_in_range(of_a, of_b, p.alpha.as<T>(), p.k())) return false;

    for (const range cols : blocks({0, p.n()}, cuts.section_n)) {
        if (cols.size() < p.n()) scale_cols(cols);
        for (const range rows : blocks({0, p.m()}, cuts.section_m)) {
            if (rows.size() < p.m()) scale_rows(rows);
            const problem piece = block_of(p, rows, cols, {0, p.k()});
            section<T>(piece, cuts, by, row_scales, col_scales).run(how, *r.tuning, threads);
        }
    }
    return true;
}

}  // namespace

bool try_normwise(const problem& p, const plan& how, const resources& r, executor* threads) noexcept {
    return with_blas_type(
        p.sum, [&]<class T>(T) { return run<T>(how.transpose ? transposed(p) : p, how, r, threads); });
}

}  // namespace pentad::detail
