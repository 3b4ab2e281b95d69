// Operands in guarded memory, with any strides and with poison in every gap.
//
//     random_source random(seed);
//     const auto a = random_dense<float>(m, k, random), b = ..., c = ...;
//     matrix<float> stored_a(a, {.row_major = true, .pad = 3}), stored_c(c);
//     stored_a.freeze();
//     ... call with stored_a.data(), stored_a.rs(), stored_a.cs() ...
//     EXPECT_EQ(check_product(alpha, a, b, beta, c, stored_c.values()), "");
//     EXPECT_TRUE(stored_c.gaps_intact());
#pragma once

#include <cstddef>

#include "testsuite/support/dense.hpp"
#include "testsuite/support/guarded_buffer.hpp"

namespace pentad::test {

/// A line is a column, or a row when `row_major` is set.
struct layout {
    bool row_major = false;
    index_t pad = 0;        // spare elements between lines
    index_t step = 1;       // from one element of a line to the next; may be negative, or zero for an input
    index_t line_step = 1;  // multiplies the distance between lines; may be negative, or zero for an input
    bool at_start = false;  // flush against the guard page below, in place of the one above
    index_t shift = 0;      // real numbers between the matrix and that guard page
    bool fenced = false;    // every line is flush against a guard page of its own; `pad` has no effect

    bool operator==(const layout&) const = default;
};

/// Mostly what BLAS allows, sometimes with other steps. An output's elements never share an address.
layout random_layout(random_source& random, bool is_output);

/// The strides that an m x n matrix would get if it were not fenced, with a null address.
detail::strided<void> strides_of(index_t m, index_t n, const layout& how);

/// What `matrix` is for every element type.
class untyped_matrix {
public:
    struct element_type {
        index_t bytes, real_bytes;
        const void* poison;
    };

    untyped_matrix(index_t m, index_t n, const layout& how, const element_type& type);

    index_t rows() const { return m_; }
    index_t cols() const { return n_; }
    index_t rs() const { return rs_; }
    index_t cs() const { return cs_; }
    /// The leading dimension, when both steps are 1.
    index_t ld() const { return line_stride_; }

    /// Makes the memory read-only (only the first line, if fenced).
    void freeze() { memory_.set_read_only(true); }
    void thaw() { memory_.set_read_only(false); }

    /// Whether the poison between and around the elements is as it was.
    bool gaps_intact() const;

protected:
    std::byte* origin() const { return origin_; }
    void store(const void* columns);
    void load(void* columns) const;

private:
    index_t m_, n_, bytes_;
    index_t rs_ = 0, cs_ = 0, line_stride_ = 0;
    guarded_buffer memory_;
    std::byte* origin_ = nullptr;
    // The poisoned stretches: one, or one for each fenced line.
    std::byte* watched_ = nullptr;
    index_t stretches_ = 1;
    std::vector<std::byte> pattern_;
};

template <class T>
class matrix : public untyped_matrix {
public:
    /// With a step of zero, the last of the values that share an address wins: read them back with `values`.
    explicit matrix(const dense<T>& values, const layout& how = {})
        : matrix(values.m, values.n, how, poison<T>()) {
        store(values.values.data());
    }

    T* data() const { return reinterpret_cast<T*>(origin()); }
    T& operator()(index_t i, index_t j) const { return data()[i * rs() + j * cs()]; }
    detail::strided<T> output() const { return {data(), rs(), cs()}; }
    detail::strided<const T> input() const { return {data(), rs(), cs()}; }

    dense<T> values() const {
        dense<T> result(rows(), cols());
        load(result.values.data());
        return result;
    }

private:
    matrix(index_t m, index_t n, const layout& how, const T& filler)
        : untyped_matrix(m, n, how, {sizeof(T), sizeof(detail::real_t<T>), &filler}) {}
};

}  // namespace pentad::test
