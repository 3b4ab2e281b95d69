// The summation order of docs/guarantees.md, as plain scalar code.
#pragma once

#include "testsuite/support/dense.hpp"

namespace pentad::test {

/// One element of C after one k block. Element p of the block is a[p * a_step] times b[p * b_step].
template <class T>
struct model_block {
    index_t k, a_step, b_step;
    T alpha, beta;
    bool conj_a, conj_b;

    void update(const T* a, const T* b, T* c) const;
};

/// alpha A B + beta C with k cut into blocks of `kc`, in the caller's rounding mode. The conjugations are
/// flags because the order applies them to finished chains.
template <class T>
dense<T> model_product(std::type_identity_t<T> alpha, const dense<T>& a, const dense<T>& b,
                       std::type_identity_t<T> beta, dense<T> c, index_t kc = 256, bool conj_a = false,
                       bool conj_b = false);

/// Empty if the two have the same bits, any NaN being equal to any other. Otherwise, the first difference.
/// For the four floating-point types and std::int32_t.
template <class T>
std::string check_same_bits(const dense<T>& expected, const dense<T>& actual);

}  // namespace pentad::test
