#include "testsuite/kernels/twins.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "config/registry.hpp"
#include "kernels/catalog.hpp"

namespace pentad::test {
namespace {

/// Everything about a method that the planner and the loops can see, short of running it.
std::vector<int> outline(const detail::method& by) {
    std::vector<int> facts = {by.mr,
                              by.nr,
                              by.lanes,
                              static_cast<int>(by.order),
                              by.macs_per_cycle,
                              by.sums != nullptr,
                              by.entry_cycles,
                              by.least_cols,
                              by.thin.most_cols,
                              by.thin_for_columns.most_cols};
    for (const detail::method_input& side : {by.a, by.b})
        facts.insert(facts.end(),
                     {side.type.id, side.format.element_bytes, side.format.group, side.format.trailer_bytes,
                      side.copy != nullptr, side.pack_as_is != nullptr});
    const auto [fold, tiny, row_panel, copying_tile, stream, dot, by_rows, by_columns, by_panels] =
        detail::offers_of(by);
    facts.insert(facts.end(),
                 {fold, tiny, row_panel, copying_tile, stream, dot, by_rows, by_columns, by_panels});
    return facts;
}

TEST(twins, have_the_shapes_of_the_kernels_that_no_emulator_runs) {
    if (twins().empty()) GTEST_SKIP() << "this architecture has no AVX-512 kernels";
    std::size_t compared = 0;
    for (const detail::method* by : detail::catalog()) {
        if ((by->needs & (cpu_features::avx512 | cpu_features::avx_vnni)) == cpu_features::none ||
            by->descriptor != nullptr)
            continue;
        const std::string name = std::string("twin_") + by->name;
        const auto all = twins();
        const auto twin =
            std::find_if(all.begin(), all.end(), [&](const auto* x) { return x->name == name; });
        ASSERT_NE(twin, all.end()) << "testsuite/kernels/twins.cpp lacks " << name;
        EXPECT_EQ(outline(**twin), outline(*by)) << name;
        ++compared;
    }
    EXPECT_EQ(compared, twins().size());
}

}  // namespace
}  // namespace pentad::test
