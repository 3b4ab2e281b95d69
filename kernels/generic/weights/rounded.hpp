// Activations rounded to bytes, against the weights' own codes.
//
// To what decoder.hpp asks of it, `Bytes` adds
//
//   needs                          its features
//   takes_unsigned                 whether a code may be over 127; if not, such codes arrive less 128
//   panels                         how many of them a tile takes side by side: 1 or 2
//   add_dots<Largest, Steps>       adds the exact sums of 4 Steps codes times each token's bytes
#pragma once

#include "kernels/generic/vectors/reduce.hpp"
#include "kernels/generic/weights/exact.hpp"

namespace pentad::kernels {
namespace {

/// Rounds to nearest, ties away from zero, in a way that no rounding mode takes past 127.
template <class Isa>
void round_tokens(const token_args& args) noexcept {
    constexpr int lanes = Isa::bytes > 16 ? 8 : 4;
    constexpr int vectors = weight_block / lanes;
    using floats = vec<float, lanes>;
    using integers = vec<std::int32_t, lanes>;
    const auto across = [](integers x, auto combine) PENTAD_INLINE_LAMBDA {
        return across_lanes(combine_segments(x, combine), combine);
    };
    for_each_token_block(args, [&](const float* x, index_t block, index_t token) PENTAD_INLINE_LAMBDA {
        rounded_block& to = static_cast<rounded_block*>(args.prepared)[block * args.tokens + token];
        integers greatest = {};
        PENTAD_UNROLL
        for (int i = 0; i < vectors; ++i)
            greatest = greater{}(greatest, read_as<integers>(x + i * lanes) & INT32_MAX);
        const std::int32_t size_bits = across(greatest, greater{});
        constexpr std::int32_t infinity_bits = 0x7f800000;
        if (size_bits == 0 || size_bits >= infinity_bits) {
            __builtin_memset(&to, 0, sizeof to);
            to.scale = size_bits == 0 ? 0 : __builtin_nanf("");
            return;
        }
        const auto size = __builtin_bit_cast(float, size_bits);
        integers sums[2] = {};
        PENTAD_UNROLL
        for (int i = 0; i < vectors; ++i) {
            // A division, since the reciprocal of a subnormal overflows.
            const floats steps = read_as<floats>(x + i * lanes) / size * 127.0F;
            const auto half = __builtin_bit_cast(floats, (__builtin_bit_cast(integers, steps) & INT32_MIN) |
                                                             __builtin_bit_cast(std::int32_t, 0.5F));
            const auto codes = __builtin_convertvector(steps + half, integers);
            const auto bytes = __builtin_convertvector(
                __builtin_convertvector(codes, vec<std::int16_t, lanes>), vec<std::int8_t, lanes>);
            __builtin_memcpy(reinterpret_cast<std::byte*>(&to.codes) + i * lanes, &bytes, lanes);
            sums[2 * i / vectors] += codes;
        }
        to.scale = size / 127;
        for (int i = 0; i < 2; ++i) to.half_sums[i] = static_cast<float>(across(sums[i], adding{}));
        to.sum = to.half_sums[0] + to.half_sums[1];
    });
}

template <class Bytes, int Id>
struct rounded_weights {
    using D = decoder<Bytes, Id>;
    using V = typename D::V;
    using reg = typename V::reg;

    static constexpr int groups = weight_block / D::layout.group;
    static constexpr int steps = D::layout.group / 4;
    using block_scales = typename D::scales[groups];
    /// Whole bytes pass so fast that lines from further ahead would crowd out those that are due.
    static constexpr int bytes_ahead = D::layout.bits == 8 ? 1024 : 2560;

    static void multiply(const weight_tile& t) noexcept { t.tokens == 1 ? sweep_one_token(t) : sweep(t); }

    PENTAD_INLINE static void decode(const coded_panels& w, index_t block, int ahead,
                                     block_codes<Bytes>& codes) {
        D::template look_ahead<D::block_bytes>(w, block, block * D::block_bytes, ahead);
        PENTAD_UNROLL
        for (unsigned step = 0; step < groups * steps; ++step)
            codes[step] = D::template codes<shift>(w.codes + block * D::block_bytes, step);
    }

    /// Here each `zero_point` is what must be added to a code.
    PENTAD_INLINE static void read_scales(const coded_panels& w, index_t block, block_scales& by) {
        PENTAD_UNROLL
        for (int group = 0; group < groups; ++group) {
            by[group] = D::scales_of(w, block, group);
            by[group].zero_point = D::has_zero_point ? -static_cast<float>(offset) - by[group].zero_point
                                                     : V::broadcast(-offset);
        }
    }

    /// Adds one block to the sums of some panels and tokens. add_dots(zeros, group) gives their products with
    /// the codes.
    template <int Panels, int Tokens>
    PENTAD_INLINE static void add_scaled(tile<V, Panels, Tokens>& sums, const block_scales* by,
                                         const rounded_block* x, const auto& add_dots) {
        auto terms = tile<V, Panels, Tokens>::zero();
        PENTAD_UNROLL
        for (int group = 0; group < groups; ++group) {
            typename D::integers dots[Tokens][Panels] = {};
            add_dots(dots, group);
            PENTAD_UNROLL
            for (int i = 0; i < Tokens * Panels; ++i) {
                const int t = i / Panels;
                const int p = i % Panels;
                const typename D::scales& own = by[p][group];
                reg products = D::as_floats(dots[t][p]);
                if constexpr (D::has_zero_point || offset != 0)
                    products = V::fma(own.zero_point,
                                      V::broadcast(groups == 1 ? x[t].sum : x[t].half_sums[group]), products);
                reg& term = terms.col[t].v[p];
                term = group == 0 ? products * own.scale : V::fma(products, own.scale, term);
                if (group + 1 < groups) continue;
                if constexpr (D::has_minimum) term = V::fma(own.minimum, V::broadcast(x[t].sum), term);
                sums.col[t].v[p] = V::fma(term, V::broadcast(x[t].scale), sums.col[t].v[p]);
            }
        }
    }

private:
    static constexpr int shift = D::largest_code > 127 && !Bytes::takes_unsigned ? 128 : 0;
    static constexpr int offset = D::layout.offset - shift;

    /// Decodes a block of each panel into registers, and calls use(add), where add(sums, first) adds them for
    /// some tokens.
    template <int Panels>
    PENTAD_INLINE static void with_block(const coded_panels* w, index_t block, const rounded_block* x,
                                         int ahead, const auto& use) {
        block_codes<Bytes> codes[Panels];
        block_scales by[Panels];
        PENTAD_UNROLL
        for (int p = 0; p < Panels; ++p)
            decode(w[p], block, ahead, codes[p]), read_scales(w[p], block, by[p]);
        use([&](auto& some, index_t token) PENTAD_INLINE_LAMBDA {
            add_scaled(some, by, x + token, [&](auto& dots, int group) PENTAD_INLINE_LAMBDA {
                Bytes::template add_dots<D::largest_code, steps>(dots, codes, x + token, group * steps);
            });
        });
    }

    /// A block of codes stays in registers for all the tokens, whose sums wait in L1. So the decoding is
    /// shared, one tile serves any number of tokens, and none depends on the others. An odd panel is taken
    /// twice.
    [[gnu::noinline]] static void sweep(const weight_tile& shared) {
        constexpr int panels = Bytes::panels;
        // A second group has terms in waiting, which take the registers of half the tokens.
        constexpr int few = panels * groups > 2 ? 2 : 4;
        const weight_tile t = shared;  // a copy, which no store can change
        clear_sums<V, panels>(t);
        for (index_t first = 0; first < t.panels; first += panels) {
            const coded_panels w[] = {t.w.from(first), t.w.from(smaller(first + 1, t.panels - 1))};
            const rounded_block* x = static_cast<const rounded_block*>(t.prepared) + t.first * t.tokens;
            for (index_t block = t.first; block < t.last; ++block, x += t.tokens) {
                with_block<panels>(w, block, x, bytes_ahead, [&](const auto& add) PENTAD_INLINE_LAMBDA {
                    for_each_few_tokens<V, panels, few>(t.tokens, t.sums + first * V::lanes, add);
                });
            }
        }
    }

    /// Memory delivers more to two streams than to one, so a panel from each half of the strip shares the
    /// token.
    [[gnu::noinline]] static void sweep_one_token(const weight_tile& shared) {
        constexpr int ahead_in_each = 1536;
        const weight_tile t = shared;
        const auto* const x = static_cast<const rounded_block*>(t.prepared);
        const index_t half = (t.panels + 1) / 2;
        for (index_t first = 0; first < half; ++first) {
            const index_t panels[] = {first, smaller(first + half, t.panels - 1)};
            const coded_panels w[] = {t.w.from(panels[0]), t.w.from(panels[1])};
            tile<V, 1, 1> sums[2] = {};
            for (index_t block = t.first; block < t.last; ++block) {
                PENTAD_UNROLL
                for (int s = 0; s < 2; ++s)
                    with_block<1>(w + s, block, x + block, ahead_in_each,
                                  [&](const auto& add) PENTAD_INLINE_LAMBDA { add(sums[s], 0); });
            }
            for (int s = 0; s < 2; ++s) sums[s].col[0].store(t.sums + panels[s] * V::lanes);
        }
    }
};

/// tile_for<Id>() for each layout of codes, and null for those of floats.
constexpr auto tiles_for_codes(const auto& tile_for) {
    const auto or_null = [&]<int Id>() -> exact_weight_kernels::tile {
        if constexpr (weight_layouts[Id].scales == scaling::none) {
            return nullptr;
        } else {
            return tile_for.template operator()<Id>();
        }
    };
    return [&]<int... Id>(std::integer_sequence<int, Id...>) {
        return std::array { or_null.template operator()<Id>()... };
    }(std::make_integer_sequence<int, std::size(weight_layouts)>{});
}

/// `exact` has the same lanes.
template <class Bytes>
constexpr weight_set make_weight_set(const char* name, const exact_weight_kernels& exact) {
    return {name, Bytes::needs, &exact, round_tokens<typename Bytes::isa>,
            tiles_for_codes([]<int Id>() { return &rounded_weights<Bytes, Id>::multiply; })};
}

}  // namespace
}  // namespace pentad::kernels
