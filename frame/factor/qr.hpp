// A = Q R, and products with Q.
#pragma once

#include "frame/factor/block_reflector.hpp"
#include "frame/factor/panels.hpp"
#include "frame/factor/reflector.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {

/// Room for the block reflectors in use, and for each thread's products with one. With no memory to be had,
/// there is room for one thread, and for fewer columns at a time.
template <class T>
class reflector_room {
public:
    static constexpr index_t widest = 96 / parts<T>;

    reflector_room(index_t width, index_t cols, int threads)
        : width_(width), cols_(std::clamp<index_t>(cols, width, 2048)), threads_(threads), memory_(bytes()) {
        if (memory_.data() != nullptr) return;
        cols_ = std::min(cols_, 4 * widest), threads_ = 1;
        memory_ = workspace::reserve();
    }

    int threads() const { return threads_; }
    index_t most_cols() const { return cols_; }
    T* scratch(int member) const { return reinterpret_cast<T*>(memory_.data()) + member * scratch_size(); }
    T* block(index_t number) const {
        return scratch(threads_) + number % blocks() * block_reflector<T>::room_for(width_);
    }

private:
    static_assert((block_reflector<T>::room_for(widest) + 2 * widest * 4 * widest + 16) * sizeof(T) <=
                  workspace::reserve_bytes);

    index_t blocks() const { return threads_ == 1 ? 1 : panel_cuts::in_flight; }
    index_t scratch_size() const { return round_up(2 * width_ * cols_, 16); }
    std::size_t bytes() const {
        return (threads_ * scratch_size() + blocks() * block_reflector<T>::room_for(width_)) * sizeof(T);
    }

    index_t width_, cols_;
    int threads_;
    workspace memory_;
};

template <class T>
class qr final : panel_steps {
public:
    using matrix = matrix_view<T>;

    static void factorise(const engine_blas<T>& blas, const matrix& a, T* tau) {
        const index_t pivots = std::min(a.rows, a.cols);
        if (pivots <= leaf_cols(blas, a) || stays_near(blas, a.rows, a.cols))
            return reflect_each_column(blas, a, tau);
        const panel_cuts cuts = cuts_for(blas, pivots, a.cols);
        qr steps(blas, a, tau, cuts.first().cols.size(), a.cols);
        run_panels(cuts, steps, steps.room_.threads(), blas.on());
    }

    /// C = Q* C
    static void multiply(const engine_blas<T>& blas, const matrix& stored, T* tau, const matrix& c) {
        const panel_cuts cuts = cuts_for(blas, stored.cols, stored.cols);
        qr steps(blas, stored, tau, cuts.first().cols.size(), c.cols);
        for (panel p = cuts.first(); !p.cols.empty(); p = cuts.after(p)) {
            const matrix v = steps.under(p, p.cols);
            const auto h = block_reflector<T>::over(v, steps.room_.block(0));
            recurse(steps.blas_, v, tau + p.cols.first, h, {.factorises = false, .forms = true},
                    steps.room_.scratch(0));
            steps.apply(steps.blas_, h, true, corner(c, p.cols.first, 0), 0);
        }
    }

private:
    struct tasks {
        bool factorises, forms;
    };

    qr(const engine_blas<T>& blas, const matrix& a, T* tau, index_t width, index_t cols)
        : room_(width, cols, blas.available().threads),
          blas_(room_.threads() == 1 ? blas.on_one_thread() : blas),
          a_(a),
          tau_(tau) {}

    /// Passes over columns that leave L1 are slower, so there products take over sooner.
    static index_t leaf_cols(const engine_blas<T>& blas, const matrix& a) {
        const index_t most = blas.planner().qr_leaf_cols;
        return stays_near(blas, a.rows, most) ? most : ceil_div(most, 2);
    }

    static bool stays_near(const engine_blas<T>& blas, index_t m, index_t n) {
        return capped(m) * capped(n) * index_t{sizeof(T)} <= blas.planner().unblocked_qr_bytes;
    }

    /// Forming T costs in proportion to a panel's width, so these are narrower than those of LU.
    static panel_cuts cuts_for(const engine_blas<T>& blas, index_t pivots, index_t cols) {
        constexpr index_t widest = reflector_room<T>::widest;
        return {pivots, cols, std::min(blas.planner().narrowest_qr_panel, widest), widest,
                blas.planner().qr_panel_share};
    }

    static void recurse(const engine_blas<T>& blas, const matrix& a, T* tau, const block_reflector<T>& h,
                        tasks wanted, T* scratch) {
        const index_t n = a.cols;
        if (n <= leaf_cols(blas, a)) {
            if (wanted.factorises) reflect_each_column(blas, a, tau);
            if (wanted.forms) h.form(blas, a, tau);
            return;
        }
        const index_t half = left_half(n, leaf_cols(blas, a));
        const block_reflector<T> left = h.part({0, half});
        recurse(blas, columns(a, {0, half}), tau, left, {wanted.factorises, true}, scratch);
        if (wanted.factorises) left.apply(blas, true, columns(a, {half, n}), scratch);
        recurse(blas, corner(a, half, half), tau + half, h.part({half, n}), wanted, scratch);
        if (wanted.forms) h.join(blas, half, scratch);
    }

    void apply(const engine_blas<T>& blas, const block_reflector<T>& h, bool as_adjoint, const matrix& c,
               int member) const {
        for (const range cols : blocks({0, c.cols}, even_block(c.cols, room_.most_cols(), 1)))
            h.apply(blas.for_any_cuts(), as_adjoint, columns(c, cols), room_.scratch(member));
    }

    matrix under(const panel& p, range cols) const { return columns(corner(a_, p.cols.first, 0), cols); }

    bool factorise(const panel& next, bool alone, int member) override {
        const matrix a = under(next, next.cols);
        block_reflector<T>& h = formed_[next.number % panel_cuts::in_flight];
        h = block_reflector<T>::over(a, room_.block(next.number));
        recurse(alone ? blas_.on_one_thread() : blas_, a, tau_ + next.cols.first, h,
                {.factorises = true, .forms = next.cols.last < a_.cols}, room_.scratch(member));
        return true;
    }

    void update(const panel& by, range cols, bool alone, int member) override {
        apply(alone ? blas_.on_one_thread() : blas_, formed_[by.number % panel_cuts::in_flight], true,
              under(by, cols), member);
    }

    reflector_room<T> room_;
    engine_blas<T> blas_;
    matrix a_;
    T* tau_;
    block_reflector<T> formed_[panel_cuts::in_flight];
};

}  // namespace pentad::detail
