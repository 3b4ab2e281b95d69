// Plans are values, so these cover machines and sizes that could not be run here.
#include <gtest/gtest.h>

#include "config/rows.hpp"
#include "config/topology.hpp"
#include "frame/plan/caches.hpp"
#include "frame/plan/schedule.hpp"
#include "testsuite/loops/harness/draw.hpp"
#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

using detail::plan;

struct machine {
    const char* description;
    int cores, l3_groups;
};

constexpr std::array<machine, 6> machines = {{
    {"pack:1 l3:1(size=8MB) core:2 pu:2", 2, 1},
    {"pack:1 l3:2(size=32MB) core:6 pu:2", 12, 2},
    {"pack:2 l3:1(size=64MB) core:28 pu:2", 56, 2},
    {"pack:1 l3:1(size=32MB) core:64 pu:1", 64, 1},
    {"pack:1 l3:12(size=32MB) core:8 pu:2", 96, 12},
    {"pack:2 l3:8(size=32MB) core:8 pu:2", 128, 16},
}};

/// Takes the topology from hwloc where the build has it.
scenario on(const machine& host, scenario s) {
    static std::array<std::optional<detail::topology>, machines.size()> loaded;
    auto& found = loaded.at(static_cast<std::size_t>(&host - machines.data()));
    if (!found) found = detail::synthetic_topology(host.description);
    s.threads = found ? found->cores : host.cores;
    s.l3_groups = found ? found->l3_groups : host.l3_groups;
    if (found) s.caches = found->caches;
    return s;
}

std::string story(const scenario& s, const plan& how) {
    return "\n  case: " + text_of(s) + "\n  plan: " + text_of(how);
}

/// Any row of the registry, runnable or not, and extents up to a million.
void for_random_problems(int count,
                         const std::function<void(scenario, const machine&, random_source&)>& check) {
    random_source random = random_for_this_test();
    const auto rows = detail::config_rows();
    for (int i = 0; i < count * effort() && !testing::Test::HasFailure(); ++i) {
        scenario s = {.type = static_cast<element>(random.between(0, 5)),
                      .row = rows.data()[random.between(0, std::ssize(rows) - 1)].name};
        if (random.one_in(3))
            s.op = static_cast<operation>(random.between(0, static_cast<index_t>(operation::trsm)));
        const index_t most = random.pick<index_t>({100, 3000, 1000000});
        for (index_t* extent : {&s.m, &s.n, &s.k}) *extent = random.size_up_to(most);
        draw_operands(s, random);
        draw_structure(s, random);
        check(made_valid(s), machines.data()[random.between(0, std::ssize(machines) - 1)], random);
    }
}

/// Where the chains of a product are cut, or 0 if they are not.
index_t cut_of(const scenario& s, const plan& how) { return how.blocks.kc < s.k ? how.blocks.kc : 0; }

TEST(plan, is_consistent_on_any_machine) {
    for_random_problems(20000, [](scenario s, const machine& host, random_source& random) {
        s = on(host, s);
        if (random.one_in(3)) draw_forcing(s, random);
        if (random.one_in(3)) draw_thresholds(s, random);
        s.forced.all_threads = random.one_in(4);
        const plan how = plan_of(s);
        ASSERT_TRUE(how.route != path::automatic && how.sharing != split::automatic &&
                    how.a != a_access::automatic)
            << story(s, how);
        ASSERT_TRUE(how.by != nullptr && how.blocks.kc > 0) << story(s, how);
        ASSERT_TRUE(how.threads >= 1 && how.threads <= host.cores) << story(s, how);
        ASSERT_TRUE(how.teams >= 1 && how.teams <= std::min(how.threads, host.l3_groups)) << story(s, how);
        if (how.threads == 1 || s.is_triangular() || how.route == path::vector) return;
        ASSERT_TRUE(how.task_m > 0 && how.task_n > 0 && how.task_k > 0) << story(s, how);
        ASSERT_TRUE(task_count(s, how) >= how.threads || s.forced.sharing == split::shared_b)
            << story(s, how);
        ASSERT_TRUE(how.task_k >= s.k || how.task_k % how.blocks.kc == 0) << story(s, how);
    });
}

/// Every multiply-add belongs to one task, and every task waits only for earlier ones.
TEST(plan, has_tasks_that_cover_the_product_once) {
    for_random_problems(1500, [](scenario s, const machine& host, random_source& random) {
        s = on(host, s);
        s.op = operation::gemm;
        for (index_t* extent : {&s.m, &s.n, &s.k}) *extent = *extent % 5000 + 1;
        s.forced = {.route = path::packed,
                    .sharing = random.pick({split::blocks, split::shared_b, split::depth}),
                    .all_threads = true};
        s.threads = static_cast<int>(random.between(s.l3_groups, s.threads));
        s = made_valid(s);
        const plan how = plan_of(s);
        const detail::product_extents of = {how.transpose ? s.n : s.m, how.transpose ? s.m : s.n, s.k};
        // Weighted by their places, so that one block twice cannot pass for two.
        const auto weight = [](detail::range x) {
            return static_cast<std::uint64_t>(x.last * x.last - x.first * x.first);
        };
        std::array<std::uint64_t, 4> totals = {};
        const auto add = [&](const auto& schedule) {
            for (index_t i = 0; i < schedule.size(); ++i) {
                const detail::task each = schedule[i];
                if (each.waits_through >= i) ADD_FAILURE() << story(s, how);
                totals.data()[static_cast<int>(each.does)] +=
                    weight(each.rows) * weight(each.cols) * weight(each.depth);
            }
        };
        if (how.sharing == split::blocks) add(detail::block_schedule(how, of));
        if (how.sharing == split::depth) add(detail::depth_schedule(how, of));
        for (int team = 0; how.sharing == split::shared_b && team < how.teams; ++team)
            add(detail::team_schedule(how, of, team, true));
        const std::uint64_t whole = weight({0, s.m}) * weight({0, s.n}) * weight({0, s.k});
        EXPECT_EQ(totals,
                  (std::array<std::uint64_t, 4>{0, whole, 0, how.sharing == split::depth ? whole : 0}))
            << story(s, how);
    });
}

TEST(plan, cuts_k_by_shape_and_transposition_alone) {
    for_random_problems(20000, [](scenario s, const machine& host, random_source& random) {
        s = on(host, s);
        if (random.one_in(2)) draw_tiny_caches(s, random);
        if (random.one_in(3)) draw_thresholds(s, random);
        // Aliasing in the cache may steer a plan, but not its cuts.
        for (auto [how, m, n] : {std::tuple{&s.a, s.m, s.k}, {&s.b, s.k, s.n}, {&s.c, s.m, s.n}})
            if (random.one_in(3) && how->step == 1) how->pad = -(how->row_major ? n : m) & 1023;
        const plan how = plan_of(s), plain = plan_of(plainest(s, how));
        ASSERT_EQ(how.by, plain.by) << story(s, how) << story(plainest(s, how), plain);
        ASSERT_EQ(how.route == path::dot, plain.route == path::dot)
            << story(s, how) << story(plainest(s, how), plain);
        ASSERT_EQ(cut_of(s, how), cut_of(s, plain)) << story(s, how) << story(plainest(s, how), plain);
    });
}

TEST(plan, in_portable_mode_has_one_kc_and_no_dots) {
    for_random_problems(5000, [](scenario s, const machine& host, random_source& random) {
        if (s.is_triangular() || s.type == element::i8) return;
        s.portable = true;
        if (random.one_in(2)) draw_forcing(s, random);
        const plan how = plan_of(on(host, s));
        ASSERT_NE(how.route, path::dot) << story(s, how);
        ASSERT_EQ(cut_of(s, how), s.k > 256 ? 256 : 0) << story(s, how);
    });
}

void for_each_row_and_machine(const scenario& shape,
                              const std::function<bool(const scenario&, const plan&)>& holds) {
    for (const detail::config_row& row : detail::config_rows())
        for (const machine& host : machines)
            for (const element type : {element::s, element::z}) {
                scenario s = on(host, made_valid(shape));
                s.type = type;
                s.row = row.name;
                ASSERT_EQ(s.threads, host.cores);
                const plan how = plan_of(s);
                ASSERT_TRUE(holds(s, how)) << story(s, how);
            }
}

bool uses_every_core(const scenario& s, const plan& how) { return how.threads == s.threads; }

TEST(plan, gives_large_problems_every_core) {
    for (const operation op :
         {operation::gemm, operation::symm, operation::syrk, operation::trmm, operation::trsm})
        for_each_row_and_machine({.op = op, .m = 20000, .n = 20000, .k = 20000}, uses_every_core);
    for_each_row_and_machine({.m = 1000000, .n = 8, .k = 2000}, uses_every_core);
    for_each_row_and_machine({.m = 8, .n = 1000000, .k = 2000}, uses_every_core);
}

TEST(plan, splits_both_m_and_n_for_many_cores) {
    for_each_row_and_machine({.m = 2000, .n = 2000, .k = 4000}, [](const scenario& s, const plan& how) {
        return uses_every_core(s, how) && (s.threads < 96 || (how.task_m < s.m && how.task_n < s.n));
    });
}

TEST(plan, shares_a_packed_b_only_within_a_cache) {
    for_each_row_and_machine({.m = 20000, .n = 20000, .k = 20000}, [](const scenario& s, const plan& how) {
        return how.route == path::packed && how.sharing == split::shared_b && how.teams == s.l3_groups;
    });
}

TEST(plan, splits_k_when_c_is_small) {
    for_each_row_and_machine({.m = 4, .n = 2, .k = 10000000}, [](const scenario&, const plan& how) {
        return how.sharing == split::depth && how.threads > 1;
    });
    for (const detail::config_row& row : detail::config_rows())
        for (int type = 0; type <= static_cast<int>(element::f16); ++type) {
            const scenario s = on(
                machines.back(),
                made_valid(
                    {.type = static_cast<element>(type), .row = row.name, .m = 256, .n = 256, .k = 1000000}));
            EXPECT_TRUE(plan_of(s).sharing == split::depth && uses_every_core(s, plan_of(s)))
                << story(s, plan_of(s));
        }
}

TEST(plan, splits_k_only_where_c_fits_a_cache) {
    for (const index_t m : {100'000, 1 << 24}) {
        const scenario s =
            made_valid({.type = element::i8, .caches = {.l2 = 2 << 20}, .m = m, .k = 100'000, .threads = 8});
        EXPECT_EQ(plan_of(s).sharing == split::depth, m == 100'000) << story(s, plan_of(s));
    }
}

TEST(plan, splits_k_only_where_its_sums_are_small_beside_the_operands) {
    for (const index_t k : {24'000, 2'400'000}) {
        const scenario s = {
            .type = element::d, .caches = {.l2 = 2 << 20}, .m = 3000, .n = 3000, .k = k, .threads = 192};
        EXPECT_EQ(plan_of(s).sharing == split::depth, k > 24'000) << story(s, plan_of(s));
    }
}

TEST(plan, sees_strides_that_nearly_alias) {
    for (const index_t floats : {1024, 1023, 1025, -1025, 511, 513, 341, 257}) {
        EXPECT_TRUE(detail::aliases_in_l1(4 * floats)) << floats;
        EXPECT_LE(detail::columns_that_l1_holds(4 * floats), 64) << floats;
        EXPECT_TRUE(detail::crowd_in_l1(32, 4 * floats)) << floats;
    }
    for (const index_t floats : {3, 100, 500, 1000, 1760}) {
        EXPECT_FALSE(detail::aliases_in_l1(4 * floats)) << floats;
        EXPECT_EQ(detail::columns_that_l1_holds(4 * floats), 128) << floats;
    }
    EXPECT_FALSE(detail::crowd_in_l1(32, 4 * index_t{1760}));
}

TEST(plan, leaves_small_problems_to_one_thread) {
    for (const operation op : {operation::gemm, operation::syrk, operation::trsm})
        for_each_row_and_machine({.op = op, .m = 16, .n = 16, .k = 16},
                                 [](const scenario&, const plan& how) { return how.threads == 1; });
}

TEST(plan, needs_a_workspace_that_does_not_grow_with_the_problem) {
    const auto bytes_for = [](scenario s, index_t extent) {
        s.m = s.n = s.k = extent;
        return run(made_valid(s)).effects.workspace_bytes;
    };
    for (const operation op : {operation::gemm, operation::symm, operation::syrk})
        for (const int threads : {1, 3}) {
            scenario s = {.type = element::d,
                          .blocks = {1, 4, 1},
                          .op = op,
                          .threads = threads,
                          .workers = crew::helpers};
            s.forced = {.route = path::packed, .all_threads = true};
            EXPECT_GT(bytes_for(s, 48), 0U) << text_of(s);
            EXPECT_LE(bytes_for(s, 96), bytes_for(s, 48)) << text_of(s);
        }
    for (const side shared : {side::left, side::right})
        for (const path route : {path::packed, path::direct}) {
            scenario s = {.type = element::d,
                          .blocks = {1, 4, 1},
                          .batch = batching::strided,
                          .count = 2,
                          .shared = shared};
            s.caches = {1024, 1024, 1024};
            s.forced = {.route = route, .a = a_access::copied, .copy_b = 1, .transpose = 0};
            EXPECT_LE(bytes_for(s, 96), bytes_for(s, 48) * 5 / 4) << text_of(s);
        }
}

}  // namespace
}  // namespace pentad::test
