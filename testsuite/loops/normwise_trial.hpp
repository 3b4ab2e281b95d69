// Runs small calls as normwise ones, in guarded memory, on any kernels, levels, blocks, threads and memory.
#pragma once

#include <gtest/gtest.h>

#include <cfenv>

#include "config/cpu.hpp"
#include "config/registry.hpp"
#include "frame/loops/engine.hpp"
#include "frame/providers/requests.hpp"
#include "kernels/catalog.hpp"
#include "testsuite/kernels/twins.hpp"
#include "testsuite/loops/harness/circumstances.hpp"
#include "testsuite/support/effort.hpp"
#include "testsuite/support/matrix.hpp"

namespace pentad::test {

/// All that decides the bits.
struct normwise_setup {
    detail::config tuning = detail::automatic_config();
    int levels = 0;
    accuracy wanted = accuracy::normwise;
    bool a_by_rows = false, b_by_rows = false, c_by_rows = false;

    normwise_setup ordinary() const {
        normwise_setup same = *this;
        same.wanted = accuracy::elementwise;
        return same;
    }
};

/// Calls body(setup) so many times, as effort allows. The kernels and the levels take turns.
inline void for_many_setups(int count, random_source& random,
                            const std::function<void(normwise_setup)>& body) {
    std::vector<const detail::normwise_set*> sets;
    for (const detail::normwise_set* kernels : detail::normwise_catalog())
        if (detail::is_runnable(kernels->needs)) sets.push_back(kernels);
    if (!is_quick() && normwise_twin() != nullptr && detail::is_runnable(normwise_twin()->needs))
        sets.push_back(normwise_twin());

    constexpr int levels = detail::most_strassen_levels + 1;
    for (int turn = 0; turn < std::max<int>(count * effort(), levels) && !testing::Test::HasFailure();
         ++turn) {
        normwise_setup how = {.levels = turn % levels,
                              .a_by_rows = random.one_in(2),
                              .b_by_rows = random.one_in(2),
                              .c_by_rows = random.one_in(2)};
        for (const detail::element_type real : {detail::type_of<float>, detail::type_of<double>})
            how.tuning =
                detail::with_blocksizes(how.tuning, real, {.kc = random.pick<index_t>({4, 20, 40, 256})});
        how.tuning.normwise = sets[turn / levels % sets.size()];
        how.tuning.planner.spare_adders = random.between(0, 1);
        how.tuning.planner.normwise_min_extent = random.between(2, 8);
        SCOPED_TRACE(testing::Message() << "turn " << turn << " on " << how.tuning.normwise->plain[0]->name);
        body(how);
    }
}

template <class T>
struct normwise_call {
    request<T> what;  // with the conjugation of A and B, but no matrices
    dense<T> a, b, c;
};

template <class T>
struct normwise_outcome {
    dense<T> c;
    detail::path taken;
    detail::plan how;
    int flags;
};

/// Draws everything that must not change the bits.
template <class T>
normwise_outcome<T> run_normwise(const normwise_call<T>& call, normwise_setup setup, random_source& random) {
    const auto place = [&](bool by_rows) {
        return layout{.row_major = by_rows,
                      .pad = random.between(0, 3),
                      .line_step = random.pick<index_t>({1, 1, -1}),
                      .at_start = random.one_in(2),
                      .shift = random.between(0, 1)};
    };
    matrix<T> a(call.a, place(setup.a_by_rows)), b(call.b, place(setup.b_by_rows));
    const matrix<T> c(call.c, place(setup.c_by_rows));
    a.freeze(), b.freeze();
    request<T> what = call.what;
    what.a = {a.data(), a.rows(), a.cols(), a.rs(), a.cs(), what.a.conjugate};
    what.b = {b.data(), b.rows(), b.cols(), b.rs(), b.cs(), what.b.conjugate};
    what.c = {c.data(), c.rows(), c.cols(), c.rs(), c.cs()};

    const blocksizes blocks = {.mc = random.size_up_to(200), .nc = random.size_up_to(200)};
    setup.tuning = detail::with_blocksizes(setup.tuning, detail::type_of<detail::real_t<T>>, blocks);
    scenario around;
    around.threads = static_cast<int>(random.between(1, 4));
    around.workers = random.pick({crew::pool, crew::helpers, crew::together});
    around.supply = random.one_in(4) ? random.pick({memory::none, memory::first_only, memory::alternate})
                                     : memory::plenty;
    const detail::resources r = {&setup.tuning,
                                 around.threads,
                                 static_cast<int>(random.between(1, 2)),
                                 {.sharing = random.pick({detail::split::blocks, detail::split::shared_b}),
                                  .strassen_levels = static_cast<std::int8_t>(setup.levels),
                                  .all_threads = true},
                                 setup.wanted};
    const detail::problem p = detail::problem_of(what);
    const detail::plan how = detail::make_plan(p, r);
    detail::path taken = {};
    const call_effects effects =
        call_under(around, [&](executor* threads) { taken = detail::execute(p, how, r, threads); });
    EXPECT_EQ(effects.fault, "");
    EXPECT_TRUE(c.gaps_intact());
    return {c.values(), taken, how, effects.flags};
}

}  // namespace pentad::test
