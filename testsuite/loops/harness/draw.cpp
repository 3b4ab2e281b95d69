#include "testsuite/loops/harness/draw.hpp"

#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

template <class Enum>
Enum up_to(Enum last, random_source& random) {
    return static_cast<Enum>(random.between(0, static_cast<index_t>(last)));
}

/// Mostly ragged, but often just at or around a multiple of the tile.
index_t draw_extent(index_t tile, index_t most, random_source& random) {
    if (random.one_in(3)) return random.size_up_to(most);
    if (random.one_in(2)) return random.between(1, most);
    return std::max<index_t>(1, tile * random.between(1, most / tile) + random.between(-1, 1));
}

}  // namespace

void draw_operands(scenario& s, random_source& random) {
    s.seed = static_cast<std::uint32_t>(random.bits());
    do s.alpha = up_to(scalar::general, random);
    while (s.alpha == scalar::zero);
    s.beta = random.one_in(4) ? scalar::zero : up_to(scalar::general, random);
    s.conj_a = random.one_in(2);
    s.conj_b = random.one_in(2);
    s.a = random_layout(random, false);
    s.b = random_layout(random, false);
    s.c = random_layout(random, true);
    s.unsigned_a = random.one_in(2);
    s.unsigned_b = random.one_in(4);
    for (std::int32_t* zero_point : {&s.a_zero, &s.b_zero})
        *zero_point = random.pick({0, 0, 127, 128, 255, static_cast<int>(random.between(0, 255))});
}

void draw_structure(scenario& s, random_source& random) {
    s.upper = random.one_in(2);
    s.on_right = random.one_in(2);
    s.unit_diagonal = random.one_in(3);
}

scenario draw_small(const subject& kernel, random_source& random) {
    scenario s = kernel.base();
    s.m = draw_extent(kernel.mr, std::max(2 * kernel.mr + 9, 20), random);
    s.n = draw_extent(kernel.nr, std::max(2 * kernel.nr + 9, 20), random);
    if (random.one_in(2)) std::swap(s.m, s.n);
    s.k = draw_extent(8, 72, random);
    draw_operands(s, random);
    draw_structure(s, random);
    return s;
}

void draw_tiny_blocks(scenario& s, const subject& kernel, random_source& random) {
    s.blocks = {kernel.mr * random.between(1, 2), random.size_up_to(40), kernel.nr * random.between(1, 3)};
}

void draw_tiny_caches(scenario& s, random_source& random) {
    s.caches.l1 = 64 * random.size_up_to(64);
    s.caches.l2 = s.caches.l1 * random.size_up_to(16);
    s.caches.l3 = s.caches.l2 * random.size_up_to(16);
}

void draw_thresholds(scenario& s, random_source& random) {
    s.order_thresholds = random.one_in(2) ? 0 : static_cast<std::uint32_t>(random.bits());
    s.speed_thresholds = static_cast<std::uint32_t>(random.bits());
}

void draw_threads(scenario& s, random_source& random) {
    s.threads = static_cast<int>(random.between(2, 8));
    s.l3_groups = random.one_in(2) ? 1 : static_cast<int>(random.between(1, s.threads));
    s.forced.all_threads = true;
    s.workers = up_to(crew::together, random);
}

void draw_forcing(scenario& s, random_source& random) {
    s.forced.route = random.pick({path::automatic, path::tiny, path::direct, path::stream, path::dot,
                                  path::thin, path::packed, path::packed});
    s.forced.sharing = up_to(split::depth, random);
    s.forced.a = up_to(a_access::copied, random);
    s.forced.copy_b = static_cast<std::int8_t>(random.between(-1, 1));
    s.forced.transpose = static_cast<std::int8_t>(random.between(-1, 1));
}

void draw_epilogue(scenario& s, random_source& random) {
    s.row_bias = random.one_in(2);
    s.col_bias = random.one_in(2);
    s.clamps = random.one_in(3);
    s.function = up_to(activation::gelu, random);
    s.on_tile = random.one_in(2) || !made_valid(s).has_builtin();
}

void draw_batch(scenario& s, random_source& random) {
    s.batch = random.pick({batching::strided, batching::pointers});
    s.count = random.size_up_to(9);
    s.shared = up_to(side::right, random);
}

scenario draw_scenario(random_source& random) {
    const subject& kernel = subjects().data()[random.between(0, std::ssize(subjects()) - 1)];
    scenario s = draw_small(kernel, random);
    if (random.one_in(2)) s.op = up_to(operation::trsm, random);
    // One long extent, which the other two keep affordable.
    if (random.one_in(6) && (s.op == operation::gemm || random.one_in(4))) {
        index_t* extent = s.op == operation::gemm ? random.pick({&s.m, &s.n, &s.k}) : &s.k;
        for (index_t* other : {&s.m, &s.n, &s.k}) *other = random.size_up_to(24);
        *extent = random.between(100, 1100);
    }
    if (random.one_in(40)) *random.pick({&s.m, &s.n, &s.k}) = 0;
    if (random.one_in(30)) s.alpha = scalar::zero;
    if (random.one_in(2)) s.data = up_to(data_kind::extreme, random);
    if (random.one_in(5)) s.mode = up_to(rounding::to_zero, random);
    if (random.one_in(2)) draw_tiny_blocks(s, kernel, random);
    if (random.one_in(3)) draw_tiny_caches(s, random);
    if (random.one_in(2)) draw_forcing(s, random);
    if (random.one_in(3)) draw_threads(s, random);
    if (random.one_in(5)) draw_epilogue(s, random);
    if (random.one_in(10)) draw_batch(s, random);
    if (random.one_in(8)) s.prepacked = random.pick({side::left, side::right});
    if (random.one_in(12)) s.supply = up_to(memory::alternate, random);
    if (random.one_in(5)) draw_thresholds(s, random);
    s.portable = random.one_in(12);
    s.foreign_plan = random.one_in(8);
    return s;
}

void verify_each_kernel(int count, const adjustment& adjust, bool (*takes)(const subject&)) {
    random_source random = random_for_this_test();
    int verified = 0;
    for (const subject& kernel : subjects()) {
        if (takes != nullptr && !takes(kernel)) continue;
        // A twin multiplies one lane at a time, on the largest tiles.
        for (int i = 0; i < (kernel.source == origin::twin ? (count + 3) / 4 : count); ++i) {
            scenario s = draw_small(kernel, random);
            if (random.one_in(2)) draw_tiny_blocks(s, kernel, random);
            if (random.one_in(2)) draw_forcing(s, random);
            if (random.one_in(4)) draw_threads(s, random);
            adjust(s, random);
            // However low the effort, something is checked.
            if (verified > 0 && !is_chosen(s.seed)) continue;
            verify(s);
            ++verified;
        }
    }
    if (verified == 0) fail("no kernel takes these cases", {}, {});
}

}  // namespace pentad::test
