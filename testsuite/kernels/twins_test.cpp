#include "testsuite/kernels/twins.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "config/cpu.hpp"
#include "kernels/catalog.hpp"

namespace pentad::test {
namespace {

/// Everything about a kernel that the loops can see, short of running it.
template <class T>
std::vector<int> outline(const gemm_kernel<T>& kernel) {
    const detail::kernel_slots<T>& slots = *kernel.slots;
    return {kernel.mr,
            kernel.nr,
            slots.lanes,
            slots.fused,
            slots.a_format.element_bytes,
            slots.a_format.group,
            slots.a_format.trailer_bytes,
            slots.b_format.element_bytes,
            slots.b_format.group,
            slots.b_format.trailer_bytes,
            slots.copy != nullptr,
            slots.tiny != nullptr,
            slots.row_panel != nullptr,
            slots.copying_tile != nullptr,
            slots.stream != nullptr,
            slots.dot != nullptr,
            slots.finish != nullptr,
            slots.solve != nullptr};
}

template <class T>
void expect_twins() {
    for (const gemm_kernel<T>* kernel : detail::catalog<T>()) {
        if (!detail::includes(kernel->needs, cpu_features::avx512) || kernel->slots == nullptr) continue;
        const std::string name = std::string("twin_") + kernel->name;
        const auto all = twins<T>();
        const auto twin =
            std::find_if(all.begin(), all.end(), [&](const auto* x) { return x->name == name; });
        ASSERT_NE(twin, all.end()) << "testsuite/kernels/twins.cpp lacks " << name;
        EXPECT_EQ(outline(**twin), outline(*kernel)) << name;
    }
}

TEST(twins, have_the_shapes_of_the_avx512_kernels) {
    if (twins<float>().empty()) GTEST_SKIP() << "this architecture has no AVX-512 kernels";
    expect_twins<float>();
    expect_twins<double>();
    expect_twins<detail::cfloat>();
    expect_twins<detail::cdouble>();
    expect_twins<bfloat16>();
    expect_twins<detail::int8>();
}

}  // namespace
}  // namespace pentad::test
