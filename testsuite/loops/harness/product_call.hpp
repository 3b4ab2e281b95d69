// One call of the engine on guarded operands, for every operation but trmm and trsm.
#pragma once

#include <optional>

#include "frame/loops/engine.hpp"
#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/subjects.hpp"
#include "testsuite/loops/harness/values.hpp"

namespace pentad::test {

/// One operand of every problem in a batch, line after line in a single matrix.
template <class T>
class operand_stack {
public:
    operand_stack(std::span<const dense<T>> items, const layout& how)
        : m_(items[0].m),
          n_(items[0].n),
          count_(std::ssize(items)),
          down_(how.row_major),
          stored(joined(items), how) {}

    index_t stride() const { return count_ == 1 ? 0 : down_ ? m_ * stored.rs() : n_ * stored.cs(); }

    void read_into(std::span<dense<T>> items) const {
        for (index_t item = 0; item < count_; ++item)
            items.data()[item] =
                tabulate<T>(m_, n_, [&](index_t i, index_t j) { return (&stored(i, j))[item * stride()]; });
    }

    /// Pointers go in reverse, so that no stride could stand in for them.
    template <class Element>
    detail::batch_operand<Element> in_batch(const scenario& s) {
        if (s.batch == batching::strided) return {nullptr, stride()};
        for (index_t item = s.count - 1; item >= 0; --item)
            pointers_.push_back(stored.data() + item * stride());
        return {pointers_.data(), 0};
    }

private:
    dense<T> joined(std::span<const dense<T>> items) const {
        if (count_ == 1) return items[0];
        return tabulate<T>(down_ ? m_ * count_ : m_, down_ ? n_ : n_ * count_, [&](index_t i, index_t j) {
            return down_ ? items.data()[i / m_](i % m_, j) : items.data()[j / n_](i, j % n_);
        });
    }

    index_t m_, n_, count_;
    bool down_;
    std::vector<T*> pointers_;

public:
    matrix<T> stored;
};

/// The scenario's problem, with null addresses.
template <class T>
detail::problem<T> shape_of(const scenario& s) {
    const auto a = strides_of(s.m, s.k, s.a), c = strides_of(s.m, s.n, s.c);
    const auto b = s.is_rank_k() ? a.transposed() : strides_of(s.k, s.n, s.b);
    using sum = detail::sum_t<T>;
    detail::problem<T> p = {{s.m,
                             s.n,
                             s.k,
                             {nullptr, a.rs, a.cs},
                             {nullptr, b.rs, b.cs},
                             {nullptr, c.rs, c.cs},
                             value_of<sum>(s.alpha),
                             value_of<sum>(s.beta),
                             s.conj_a,
                             s.conj_b}};
    p.a_traits = {.is_unsigned = s.unsigned_a, .zero_point = s.a_zero};
    p.b_traits = {.is_unsigned = s.unsigned_b, .zero_point = s.b_zero};
    if (s.is_mirrored()) {
        auto& half = s.on_right ? p.b_traits : p.a_traits;
        half.stored = s.triangle();
        half.hermitian = s.op == operation::hemm;
    }
    if (s.updates_triangle()) p.updated = s.triangle();
    p.real_diagonal = s.has_real_diagonal();
    p.mirrored_product = s.updates_triangle() && s.op != operation::gemmt;
    return p;
}

/// A shared operand has one item.
template <class T>
struct product_operands {
    std::span<dense<T>> a, b;
    std::span<dense<detail::sum_t<T>>> c;
};

template <class T>
class product_call {
public:
    using sum = detail::sum_t<T>;

    product_call(const scenario& s, const product_operands<T>& values, const detail::epilogue<sum>* after)
        : s_(s),
          values_(values),
          tuning_(config_of(s)),
          a_(values.a, s.a),
          b_(values.b, s.b),
          c_(values.c, s.c),
          p_(shape_of<T>(s)) {
        a_.stored.freeze();
        b_.stored.freeze();
        // Whatever is not to be read has no address.
        const bool has_output = s.m > 0 && s.n > 0;
        if (has_output && s.k > 0 && s.alpha != scalar::zero) {
            p_.a = a_.stored.input();
            p_.b = s.is_rank_k() ? p_.a.transposed() : b_.stored.input();
        }
        if (has_output && !s.without_c) p_.c = c_.stored.output();
        p_.after = after;
        if (s.prepacked == side::left) prepack(p_.a, p_.a_traits, a_.stored.input(), s.m);
        if (s.prepacked == side::right) prepack(p_.b, p_.b_traits, b_.stored.input().transposed(), s.n);
    }

    /// Leaves the results in the values of C. A and B are read back too, as a zero stride changes them.
    report run() {
        report result;
        std::optional<call_recorder> recorder;
        if (s_.records_hints) recorder.emplace();
        result.effects = call_under(s_, [&](executor* threads) { result.how = call_engine(threads); });
        if (s_.a.step * s_.a.line_step == 0) a_.read_into(values_.a);
        if (s_.b.step * s_.b.line_step == 0) b_.read_into(values_.b);
        c_.read_into(values_.c);
        result.note("", result.effects.fault);
        if (!c_.stored.gaps_intact()) result.note("", "it wrote outside C");
        if (recorder) result.note("", check_hints(s_, result.how, recorder->calls));
        return result;
    }

    /// Whether `try_tiny` takes the product, in which case the result is in `c`.
    bool run_tiny(dense<sum>& c) {
        bool taken = false;
        with_rounding(s_.mode, [&] { taken = detail::try_tiny<T>(p_, tuning_.get<T>()); });
        if (taken) c = c_.stored.values();
        return taken;
    }

private:
    void prepack(detail::strided<const T>& data, detail::operand_traits<T>& traits,
                 detail::strided<const T> source, index_t extent) {
        const std::size_t bytes = (detail::prepacked_bytes<T>(extent, s_.k, tuning_) + 63) / 64 * 64;
        guarded_buffer& storage = panels_.emplace(bytes);
        packed_ =
            detail::prepack<T>(storage.end() - bytes, source, extent, s_.k, traits.is_unsigned, tuning_);
        storage.set_read_only(true);
        traits.packed = &packed_;
        data.data = nullptr;
    }

    detail::plan call_engine(executor* threads) {
        const detail::resources r = {&tuning_, s_.threads, s_.l3_groups, s_.forced};
        if (s_.batch != batching::none)
            return detail::execute_batch<T>(
                p_,
                {s_.count, a_.template in_batch<const T>(s_), b_.template in_batch<const T>(s_),
                 c_.template in_batch<sum>(s_)},
                r, threads);
        detail::problem<T> planned = p_;
        if (s_.foreign_plan) {
            planned.a.data = planned.b.data = nullptr;
            planned.alpha = 1;
            if (!s_.without_c) planned.beta = static_cast<sum>(s_.beta == scalar::zero ? 1 : 0);
        }
        const detail::plan how = detail::make_plan(planned, r);
        detail::execute(p_, how, r, threads);
        return how;
    }

    const scenario& s_;
    product_operands<T> values_;
    detail::config tuning_;
    operand_stack<T> a_, b_;
    operand_stack<sum> c_;
    detail::problem<T> p_;
    std::optional<guarded_buffer> panels_;
    detail::prepacked<T> packed_;
};

}  // namespace pentad::test
