// Unlike the rest of Pentad, this file is compiled to let the compiler fuse a multiply and an add.
#include "bench/measure/peak.hpp"

#include "config/cpu.hpp"

namespace pentad::bench {
namespace {

volatile double unknown_to_compiler = 0.5;
volatile double result = 0;

template <int Lanes>
struct doubles {
    typedef double vector
        __attribute__((vector_size(Lanes * sizeof(double))));  // GCC drops it from a `using`
};

template <int Lanes, int Chains>
[[gnu::always_inline]] inline double multiply_adds() {
    using vector = typename doubles<Lanes>::vector;
    constexpr int steps = 20'000;
    const vector factor = vector{} + unknown_to_compiler * 0x1p-30;
    vector chains[Chains];
#pragma GCC unroll 32
    for (vector& chain : chains) chain = vector{} + unknown_to_compiler;
    for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 32
        for (vector& chain : chains) chain += chain * factor;
    }
    vector total{};
#pragma GCC unroll 32
    for (const vector& chain : chains) total += chain;
    double sum = 0;
    for (int lane = 0; lane < Lanes; ++lane) sum += total[lane];
    result = sum;
    return 2.0 * Lanes * Chains * steps;
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] double on_avx512() { return multiply_adds<8, 16>(); }
[[gnu::target("avx2,fma")]] double on_avx2() { return multiply_adds<4, 14>(); }
#endif

}  // namespace

double run_peak_loop() {
#ifdef __x86_64__
    if (detail::is_runnable(cpu_features::avx512)) return on_avx512();
    if (detail::is_runnable(cpu_features::avx2 | cpu_features::fma)) return on_avx2();
    return multiply_adds<2, 14>();
#else
    return multiply_adds<2, 24>();
#endif
}

}  // namespace pentad::bench
