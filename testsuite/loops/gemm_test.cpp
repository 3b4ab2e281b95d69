// Every kernel of the catalog and every row of the registry, at every edge.
#include <gtest/gtest.h>

#include "config/rows.hpp"
#include "frame/plan/tiny.hpp"
#include "testsuite/loops/harness/draw.hpp"
#include "testsuite/loops/harness/oracles.hpp"
#include "testsuite/loops/harness/run.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

constexpr std::array every_type = {element::s,    element::d,  element::c,  element::z,
                                   element::bf16, element::i8, element::f16};
constexpr std::array every_operation = {operation::gemm,  operation::symm, operation::hemm,
                                        operation::gemmt, operation::syrk, operation::herk,
                                        operation::her2k, operation::trmm, operation::trsm};

bool offers(const subject& kernel, path route) {
    switch (route) {
        case path::tiny: return kernel.has_tiny_path();
        case path::thin: return kernel.offers.thin_by_rows;
        case path::direct: return kernel.offers.row_panel;
        case path::stream: return kernel.offers.stream;
        case path::dot: return kernel.offers.dot;
        default: return true;
    }
}

/// Each height and width up to one past a tile, with operands that the route can use where they lie.
void verify_every_edge(path route, bool against_blis) {
    random_source random = random_for_this_test();
    int verified = 0;
    for (const subject& kernel : subjects())
        for (index_t m = 1; m <= kernel.mr + 1; ++m)
            for (index_t n = 1; n <= kernel.nr + 1; ++n) {
                scenario s = kernel.base();
                draw_operands(s, random);
                s.m = m;
                s.n = n;
                s.k = route == path::dot ? random.between(16, 50) : random.between(1, 13);
                const bool by_rows =
                    route == path::dot ||
                    (route == path::thin && (!kernel.offers.thin_by_columns || random.one_in(2)));
                s.a = {.row_major = by_rows, .at_start = random.one_in(4)};
                s.b = {.row_major = route != path::dot && random.one_in(2), .at_start = random.one_in(4)};
                s.c = {.pad = random.between(0, 1), .at_start = random.one_in(4)};
                s.forced = {.route = route, .transpose = 0};
                s.against_blis = against_blis;
                // Level 2 takes a long single column from the tiny tiles.
                if (!offers(kernel, route) || (route == path::tiny && detail::suits_gemv({}, m, n, s.k)))
                    continue;
                // The thin tiles turn a wide B, and the tiny path leaves the choice of a narrow method open.
                if (route == path::thin && n > m) continue;
                const detail::plan how = plan_of(made_valid(s));
                if (route == path::tiny && s.is_low_precision() &&
                    (m > detail::thresholds{}.tiny_extent || how.by != kernel.by))
                    continue;
                ASSERT_TRUE(how.route == route && how.by == kernel.by) << text_of(s) << "\n" << text_of(how);
                verified += verify_some(s) ? 1 : 0;
            }
    EXPECT_GT(verified, 0);
}

TEST(edges, of_packed_tiles) { verify_every_edge(path::packed, false); }
TEST(edges, of_direct_tiles) { verify_every_edge(path::direct, false); }
TEST(edges, of_streamed_tiles) { verify_every_edge(path::stream, false); }
TEST(edges, of_tiny_tiles) { verify_every_edge(path::tiny, false); }
TEST(edges, of_thin_tiles) { verify_every_edge(path::thin, false); }
TEST(edges, of_dot_tiles) { verify_every_edge(path::dot, false); }

TEST(edges, of_tiles_that_are_taller_or_wider_than_the_microkernel) {
    random_source random = random_for_this_test();
    for (const subject& kernel : subjects()) {
        if (kernel.by->tallest <= kernel.mr) continue;
        const index_t lanes = kernel.by->lanes;
        for (index_t vectors = 2; vectors <= 9; ++vectors)
            for (index_t n = 1; n <= (vectors == 2 ? 37 : 13); ++n) {
                scenario s = kernel.base();
                draw_operands(s, random);
                s.m = vectors * lanes - random.between(0, lanes - 1), s.n = n, s.k = random.between(1, 40);
                s.forced = {
                    .route = random.pick({path::tiny, path::direct}),
                    .a = random.pick({a_access::in_place, a_access::copied_in_first_tile, a_access::copied}),
                    .transpose = 0};
                verify_some(s);
            }
    }
}

TEST(edges, of_tiny_tiles_that_turn_a_few_rows) {
    random_source random = random_for_this_test();
    int turned = 0;
    for (const subject& kernel : subjects()) {
        const index_t lanes = kernel.by->lanes;
        const index_t buffered = index_t{4} * kernel.mr;
        for (index_t m = 2; kernel.offers.tiny && 2 * m <= lanes; ++m)
            for (const index_t n : {lanes + 1, buffered, buffered + 1, buffered + lanes + 1}) {
                scenario s = kernel.base();
                draw_operands(s, random);
                s.m = m, s.n = n, s.k = std::max(4 * m, 256 / n) + random.between(1, 4);
                s.b = {.row_major = true, .at_start = random.one_in(4)};
                s.c = {.pad = random.between(0, 1), .at_start = random.one_in(4)};
                s.forced = {.route = path::tiny};
                turned += plan_of(made_valid(s)).route == path::tiny ? 1 : 0;
                verify_some(s);
            }
    }
    EXPECT_GT(turned, 0);
}

TEST(edges, agree_with_blis) {
    if (!has_blis) GTEST_SKIP() << "this build has no BLIS";
    verify_every_edge(path::packed, true);
}

TEST(edges, of_every_loop) {
    verify_each_kernel(40, [](scenario& s, random_source& random) {
        s.blocks = {1, random.between(1, 9), 1};
        s.k = std::min<index_t>(s.k, 3 * s.blocks.kc + 1);
    });
}

TEST(edges, of_tiny_caches) { verify_each_kernel(60, draw_tiny_caches); }

TEST(thresholds, of_any_allowed_value_keep_every_promise) {
    verify_each_kernel(30, [](scenario& s, random_source& random) {
        draw_thresholds(s, random);
        s.forced = {};
        if (random.one_in(2)) draw_tiny_caches(s, random);
        if (random.one_in(3))
            s.op = every_operation.data()[random.between(0, std::ssize(every_operation) - 1)];
        if (random.one_in(8)) s.supply = memory::none;
    });
}

TEST(edges, of_empty_products_with_null_addresses) {
    verify_each_kernel(40, [](scenario& s, random_source& random) {
        s.op = every_operation.data()[random.between(0, std::ssize(every_operation) - 1)];
        if (random.one_in(2)) s.alpha = scalar::zero;
        else *random.pick({&s.m, &s.n, &s.k, &s.k}) = 0;
        s.data = random.pick({data_kind::random, data_kind::non_finite, data_kind::zeros});
    });
}

TEST(registry, every_row_crosses_its_own_blocks) {
    random_source random = random_for_this_test();
    for (const detail::config_row& row : detail::config_rows()) {
        if (!detail::is_runnable(row.needs)) continue;
        for (const element type : every_type)
            for (const int long_extent : {0, 1, 2})
                for (const path route : {path::automatic, path::packed}) {
                    scenario s = {.type = type, .row = row.name, .m = 5, .n = 3, .k = 2};
                    const blocksizes blocks = method_of(s).blocks;
                    if (long_extent == 0) s.m = 2 * blocks.mc + 1;
                    if (long_extent == 1) s.k = 2 * blocks.kc + 1;
                    if (long_extent == 2) s.n = blocks.nc + 1;
                    draw_operands(s, random);
                    s.forced = {.route = route,
                                .transpose = static_cast<std::int8_t>(route == path::packed ? 0 : -1)};
                    verify_some(s);
                }
    }
}

TEST(registry, a_row_with_narrow_methods_keeps_every_promise) {
    if (!detail::is_runnable(cpu_features::avx512)) GTEST_SKIP() << "this CPU lacks AVX-512";
    random_source random = random_for_this_test();
    for (int i = 0; i < 600; ++i) {
        scenario s = {.type = random.pick({element::s, element::d, element::c, element::z}),
                      .row = "skylakex"};
        s.op = every_operation.data()[random.between(0, std::ssize(every_operation) - 1)];
        s.m = random.size_up_to(150), s.n = random.size_up_to(150), s.k = random.size_up_to(150);
        *random.pick({&s.m, &s.n, &s.k}) = random.size_up_to(8);
        draw_operands(s, random);
        draw_structure(s, random);
        if (random.one_in(2)) draw_threads(s, random);
        if (random.one_in(4)) draw_thresholds(s, random);
        if (random.one_in(6)) draw_batch(s, random);
        verify_some(s);
    }
}

TEST(registry, the_general_config_at_sizes_where_threads_pay) {
    random_source random = random_for_this_test();
    constexpr std::array<std::array<index_t, 3>, 6> shapes = {
        {{150, 130, 140}, {1, 900, 700}, {1300, 7, 300}, {9, 11, 20000}, {500, 400, 5}, {1, 1, 100000}}};
    for (const element type : every_type)
        for (const auto [m, n, k] : shapes) {
            scenario s = {.type = type, .m = m, .n = n, .k = k, .threads = 4};
            draw_operands(s, random);
            if (effort() >= 0.1) verify_some(s);
        }
    verify({.m = 70, .n = 60, .k = 300, .threads = 4});
}

TEST(portable_bits, are_those_of_the_scalar_model) {
    random_source random = random_for_this_test();
    const auto verify_portable = [&](scenario s, bool always) {
        s.portable = true;
        s.m = random.size_up_to(effort() < 1 ? 4 : 50);
        s.n = random.size_up_to(effort() < 1 ? 3 : 14);
        s.k = random.pick<index_t>({255, 256, 257, 513, random.size_up_to(800)});
        draw_operands(s, random);
        if (random.one_in(2)) draw_forcing(s, random);
        if (random.one_in(3)) draw_threads(s, random);
        if (random.one_in(4)) s.blocks.kc = 100;
        if (random.one_in(6)) s.prepacked = side::right;
        if (always || is_chosen(s.seed)) verify(s);
    };
    for (const detail::config_row& row : detail::config_rows())
        for (const element type : every_type)
            for (int i = 0; i < 8 && detail::is_runnable(row.needs); ++i)
                verify_portable({.type = type, .row = row.name}, i == 0);
    for (const subject& kernel : subjects())
        for (int i = 0; i < 8; ++i) verify_portable(kernel.base(), false);
}

TEST(shortage, leaves_the_bits_alone) {
    verify_each_kernel(60, [](scenario& s, random_source& random) {
        s.supply = random.pick({memory::none, memory::none, memory::first_only, memory::alternate});
        if (random.one_in(2)) draw_threads(s, random);
        if (random.one_in(2))
            s.op = every_operation.data()[random.between(0, std::ssize(every_operation) - 1)];
        if (random.one_in(4)) draw_epilogue(s, random);
        if (random.one_in(6)) draw_batch(s, random);
        if (random.one_in(6)) s.prepacked = random.pick({side::left, side::right});
    });
}

TEST(shortage, fits_the_longest_chains_in_the_reserve) {
    verify_each_kernel(2, [](scenario& s, random_source&) {
        s.supply = memory::none;
        s.blocks.kc = INT32_MAX;
        s.m = s.n = 2;
        s.k = method_of(s).blocks.kc;
    });
}

}  // namespace
}  // namespace pentad::test
