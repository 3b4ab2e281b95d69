// The same product on the program's OpenMP threads and on its oneTBB threads.
#include <algorithm>
#include <cstdio>
#include <vector>

#include <pentad/executors/openmp.hpp>
#include <pentad/executors/tbb.hpp>
#include <pentad/pentad.hpp>

namespace {

bool multiplies_on(pentad::executor& threads) {
    constexpr pentad::index_t n = 400;
    const std::vector<float> ones(n * n, 1);
    std::vector<float> product(n * n);
    const auto a = pentad::row_major(ones.data(), n, n);

    const pentad::context context({.executor = &threads});
    pentad::gemm(1.0f, a, a, 0.0f, pentad::row_major(product.data(), n, n), {.context = &context});
    return std::ranges::count(product, n) == n * n;
}

}  // namespace

int main() {
    pentad::openmp_executor openmp;
    pentad::tbb_executor tbb;
    const bool correct = multiplies_on(openmp) && multiplies_on(tbb);
    std::puts(correct ? "correct" : "wrong");
    return correct ? 0 : 1;
}
