// One call of the engine on guarded operands, for every operation but trmm and trsm.
#pragma once

#include <optional>

#include "frame/loops/engine.hpp"
#include "frame/loops/prepack.hpp"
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
    detail::batch_operand in_batch(const scenario& s) {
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

    product_call(const scenario& s, const product_operands<T>& values, const detail::epilogue* after)
        : s_(s),
          values_(values),
          tuning_(config_of(s)),
          a_(values.a, s.a),
          b_(values.b, s.b),
          c_(values.c, s.c),
          p_(shape_of(s)) {
        a_.stored.freeze();
        b_.stored.freeze();
        // Whatever is not to be read has no address.
        const bool has_output = s.m > 0 && s.n > 0;
        if (has_output && s.k > 0 && s.alpha != scalar::zero) {
            point_at(p_.a, a_.stored.input());
            point_at(p_.b, s.is_rank_k() ? a_.stored.input().transposed() : b_.stored.input());
        }
        if (has_output) point_at(p_.c, c_.stored.output());
        p_.after = after;
        if (s.prepacked == side::left && !p_.a.empty()) p_.a = prepacked(p_.a, a_.stored.input());
        if (s.prepacked == side::right && !p_.b.empty())
            p_.b = transposed(prepacked(transposed(p_.b), b_.stored.input().transposed()));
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
        const detail::product<T> p{s_.m,
                                   s_.n,
                                   s_.k,
                                   p_.a.as<const T>(),
                                   p_.b.as<const T>(),
                                   p_.c.as<sum>(),
                                   p_.alpha.as<sum>(),
                                   p_.beta.as<sum>(),
                                   s_.conj_a,
                                   s_.conj_b};
        with_rounding(s_.mode, [&] { taken = detail::try_tiny(p, tuning_); });
        if (taken) c = c_.stored.values();
        return taken;
    }

private:
    detail::operand prepacked(detail::operand source, detail::strided<const T> stored) {
        point_at(source, stored);
        const detail::prepacker whole(source, tuning_.methods_for(source.type, source.type).first(), tuning_);
        const std::size_t bytes = (whole.bytes() + 63) / 64 * 64;
        guarded_buffer& storage = panels_.emplace(bytes);
        const detail::operand packed = whole.pack_into(storage.end() - bytes, packed_);
        storage.set_read_only(true);
        return packed;
    }

    detail::plan call_engine(executor* threads) {
        const detail::resources r = {&tuning_, s_.threads, s_.l3_groups, s_.forced};
        detail::problem planned = p_;
        if (s_.batch != batching::none) {
            const detail::batch items = {s_.count, a_.in_batch(s_), b_.in_batch(s_), c_.in_batch(s_)};
            planned.items = &items;
            return detail::execute_batch(planned, r, threads);
        }
        if (s_.foreign_plan) {
            planned.a.data = planned.b.data = planned.c.data = nullptr;
            planned.alpha = sum{1};
            planned.beta = static_cast<sum>(s_.beta == scalar::zero ? 1 : 0);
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
    detail::problem p_;
    std::optional<guarded_buffer> panels_;
    detail::prepacked packed_;
};

}  // namespace pentad::test
