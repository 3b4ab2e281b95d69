// How the engine shares a matrix unit with the program and the system, and that the unit's twin is strict.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "bench/check/product_checker.hpp"
#include "config/registry.hpp"
#include "frame/loops/engine.hpp"
#include "kernels/catalog.hpp"
#include "testsuite/kernels/software_unit.hpp"
#include "testsuite/kernels/twins.hpp"
#include "testsuite/loops/harness/subjects.hpp"
#include "testsuite/support/effort.hpp"

namespace pentad::test {
namespace {

using kernels::tile_config;
using kernels::tile_types;

tile_config all_tiles(int rows, int row_bytes) {
    tile_config shapes;
    for (int i = 0; i < 8; ++i) shapes.rows[i] = rows, shapes.row_bytes[i] = row_bytes;
    return shapes;
}

void set_up_unit(const tile_config& shapes) { software_unit::configure(&shapes); }

bool unit_has(const tile_config& shapes) {
    const tile_config found = software_unit::config();
    return std::memcmp(&found, &shapes, sizeof found) == 0;
}

struct matrix_unit : testing::Test {
    static constexpr index_t m = 70, n = 40, k = 130;
    const detail::method* on_unit = nullptr;
    detail::config tuning;
    std::vector<detail::int8> a = std::vector<detail::int8>(m * k, 3),
                              b = std::vector<detail::int8>(k * n, -5);
    std::vector<std::int32_t> c = std::vector<std::int32_t>(m * n);

    void SetUp() override {
        for (const detail::method* each : twins())
            if (each->enter != nullptr && each->sum.is_integer) on_unit = each;
        if (on_unit == nullptr || !detail::is_runnable(on_unit->needs))
            GTEST_SKIP() << "the twin of the matrix unit does not run on this CPU";
        tuning = with_method(config_of({}), *on_unit);
    }
    void TearDown() override { software_unit::release(); }

    /// Returns the method that it ran on.
    const detail::method* multiply(path route, const detail::epilogue* steps = nullptr, index_t extent = m) {
        detail::problem p = detail::problem_of<detail::int8>(
            {extent, std::min(extent, n), k, {a.data(), k, 1}, {b.data(), 1, k}, {c.data(), 1, m}, 1, 0});
        p.after = steps;
        const detail::resources r = {.tuning = &tuning, .forced = {.route = route}};
        const detail::plan how = make_plan(p, r);
        std::ranges::fill(c, 0);
        execute(p, how, r, nullptr);
        EXPECT_EQ(std::ranges::count(c, -15 * k), p.m() * p.n());
        return how.by;
    }
};

TEST_F(matrix_unit, is_left_as_the_program_had_it) {
    for (const path route : {path::packed, path::thin})
        for (const tile_config& programs : {tile_config{.palette = 0}, all_tiles(3, 8)}) {
            set_up_unit(programs);
            EXPECT_EQ(multiply(route), on_unit);
            EXPECT_TRUE(unit_has(programs));
        }
}

TEST_F(matrix_unit, belongs_to_the_program_in_a_callback) {
    int rows = 1;
    const detail::epilogue reshapes = {
        .on_tile =
            [](void* state, detail::strided<void>, index_t, index_t, index_t, index_t) noexcept {
                int& last = *static_cast<int*>(state);
                EXPECT_TRUE(unit_has(all_tiles(last, 8)));
                last = last % 15 + 1;
                set_up_unit(all_tiles(last, 8));
            },
        .state = &rows};
    set_up_unit(all_tiles(rows, 8));
    for (const path route : {path::packed, path::thin}) EXPECT_EQ(multiply(route, &reshapes), on_unit);
    EXPECT_GT(rows, 2);
    EXPECT_TRUE(unit_has(all_tiles(rows, 8)));
}

TEST_F(matrix_unit, serves_a_child_that_was_forked_in_a_callback) {
    for (const subject& kernel : subjects())
        if (kernel.source == origin::catalog && kernel.by->enter != nullptr && kernel.type == element::i8)
            tuning = with_method(config_of({}), *kernel.by);  // the silicon, where there is any
    pid_t child = -1;
    const detail::epilogue forks = {
        .on_tile =
            [](void* state, detail::strided<void>, index_t, index_t, index_t, index_t) noexcept {
                if (pid_t& id = *static_cast<pid_t*>(state); id < 0) id = fork();
            },
        .state = &child};
    multiply(path::packed, &forks);
    if (child == 0) _exit(HasFailure() ? 1 : 0);
    int status = -1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
}

TEST_F(matrix_unit, is_asked_for_at_first_need_and_may_be_refused) {
    static int asked = 0;
    static bool answer = false;
    detail::typed_method<std::int32_t> guarded =
        static_cast<const detail::typed_method<std::int32_t>&>(*on_unit);
    guarded.needs = cpu_features::amx;
    detail::method_list& list = tuning.kinds[detail::type_of<detail::int8>.id];
    list.entries[0].by = &guarded;
    tuning.asks_for = [](cpu_features needs) noexcept {
        return needs != cpu_features::amx || (++asked, answer);
    };

    EXPECT_EQ(multiply(path::automatic, nullptr, 4), list.entries[1].by);
    EXPECT_EQ(asked, 0);
    for (const bool grants : {false, true}) {
        answer = grants;
        const long before = software_unit::products_so_far();
        for (const path route : {path::automatic, path::packed})
            EXPECT_EQ(multiply(route), list.entries[grants ? 0 : 1].by);
        EXPECT_EQ(&tuning.first_permitted(list), &list.entries[grants ? 0 : 1]);
        EXPECT_EQ(software_unit::products_so_far() > before, grants);
    }
}

TEST_F(matrix_unit, passes_the_commands_check_of_thin_tiles_unless_it_is_wrong) {
    if (effort() < 1) GTEST_SKIP() << "the check has a time limit, and is for a full run";
    EXPECT_FALSE(bench::check_thin_tiles(*on_unit));
    static const auto right = detail::tiles_of<std::int32_t>(*on_unit).thin_by_rows;
    detail::typed_method<std::int32_t> wrong =
        static_cast<const detail::typed_method<std::int32_t>&>(*on_unit);
    wrong.tiles.thin_by_rows = [](const detail::thin_args<std::int32_t>& given) noexcept {
        detail::thin_args<std::int32_t> t = given;
        t.a_is_unsigned = false;
        right(t);
    };
    EXPECT_EQ(bench::check_thin_tiles(wrong).value_or(bench::kernel_fault{}).rule, "thin");
}

TEST_F(matrix_unit, twin_catches_a_kernel_with_a_wrong_tile_shape) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    detail::typed_method<std::int32_t> wrong =
        static_cast<const detail::typed_method<std::int32_t>&>(*on_unit);
    wrong.enter = [](detail::unit_state& /*found*/) {
        tile_config shapes = all_tiles(16, 64);
        shapes.rows[7] = 8;
        set_up_unit(shapes);
    };
    tuning = with_method(tuning, wrong);
    EXPECT_DEATH(multiply(path::packed), "the shapes do not match");
}

TEST_F(matrix_unit, twin_rejects_what_the_hardware_does) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_DEATH(software_unit::zero(0), "not configured");
    EXPECT_DEATH(set_up_unit(all_tiles(17, 64)), "too large");
    EXPECT_DEATH(set_up_unit(all_tiles(16, 0)), "half a shape");
    EXPECT_DEATH(set_up_unit({.reserved = {1}}), "reserved");
    set_up_unit({.row_bytes = {64, 64, 6}, .rows = {16, 16, 1}});
    EXPECT_DEATH(software_unit::load(3, a.data(), 0), "no shape");
    EXPECT_DEATH(software_unit::store(2, c.data(), 0), "whole words");
    EXPECT_DEATH(software_unit::multiply(tile_types::bf16, 0, 1, 1), "named twice");
}

}  // namespace
}  // namespace pentad::test
