// Kernels for instructions that multiply a group of narrow elements along k and add them into a 32-bit lane.
//
// A group fills one 32-bit word of a panel, so the k loop is that of float. An instruction set describes its
// instruction in a type `Dot`, with:
//   isa, needs                 the base instruction set, and the features that the instruction takes
//   element                    int8 or bfloat16
//   a_packed, b_packed         the types in the panels. Unsigned bytes hold x + 128.
//   vectors, cols              the tile
//   multiply_add(a, b, sums)   on vectors of words
//   add_halves(a, b)           optional, for 16-bit elements: turns on Winograd's inner product
#pragma once

#include "kernels/generic/microkernel.hpp"

namespace pentad::kernels {
namespace {

template <class Dot>
struct grouped {
    using T = typename Dot::element;
    using base = typename Dot::isa;
    static constexpr bool integer = std::is_same_v<T, int8>;
    static constexpr int group = 4 / sizeof(typename Dot::a_packed);
    static constexpr int lanes = base::bytes / 4;
    static constexpr int mr = Dot::vectors * lanes;
    static constexpr int nr = Dot::cols;
    /// Winograd: a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1. The last two terms belong to one operand
    /// each, so half the multiplications become additions, which more units can do. In integers it is exact.
    static constexpr bool winograd = requires(vec<std::uint32_t, lanes> x) { Dot::add_halves(x, x); };
    static constexpr int depth = winograd ? 2 : 1;  // words of k in a step
    /// Integer panels end with the sum of each row, for the zero points, and then with its Winograd term.
    static constexpr int trailer_bytes = integer ? 4 * depth : 0;

    static index_t words_for(index_t k) { return (k + group * depth - 1) / (group * depth) * depth; }

    /// Words, which are unsigned for integers so that their sums wrap.
    struct words {
        using isa = base;
        using real = std::conditional_t<integer, std::uint32_t, float>;
        using reg = vec<real, grouped::lanes>;
        static constexpr int lanes = grouped::lanes;

        PENTAD_INLINE static reg load(const real* from) { return read_as<reg>(from); }
        PENTAD_INLINE static void store(real* to, reg x) { __builtin_memcpy(to, &x, sizeof x); }
        PENTAD_INLINE static reg fma(reg a, reg b, reg sums) { return Dot::multiply_add(a, b, sums); }
        PENTAD_INLINE static void keep(reg x) {
            if constexpr (requires { base::keep_in_register(x); }) base::keep_in_register(x);
        }
        PENTAD_INLINE static void add_two_steps(auto& sums, const real* a, const real* b) {
            const auto a0 = column<words, Dot::vectors>::load(a);
            const auto a1 = column<words, Dot::vectors>::load(a + mr);
            PENTAD_UNROLL
            for (int j = 0; j < nr; ++j) {
                const reg b0 = broadcast(b[j]);
                const reg b1 = broadcast(b[nr + j]);
                PENTAD_UNROLL
                for (int i = 0; i < Dot::vectors; ++i) {
                    sums.col[j].v[i] =
                        fma(Dot::add_halves(a0.v[i], b1), Dot::add_halves(a1.v[i], b0), sums.col[j].v[i]);
                }
                sums.col[j].keep();
            }
            a0.keep(), a1.keep();
        }
        /// For an instruction that takes its word of B from a lane, which compilers do not find unaided.
        template <int MV, int NR, class D = Dot>
            requires requires { &D::multiply_add_lane; }
        PENTAD_INLINE static void add_step_by_lane(tile<words, MV, NR>& sums, const real* a, const real* b) {
            const auto a_column = column<words, MV>::load(a);
            PENTAD_UNROLL
            for (int j = 0; j < NR; ++j) {
                const reg b_row = load(b + j / lanes * lanes);
                PENTAD_UNROLL
                for (int i = 0; i < MV; ++i)
                    sums.col[j].v[i] =
                        D::multiply_add_lane(a_column.v[i], b_row, j % lanes, sums.col[j].v[i]);
            }
        }
        PENTAD_INLINE static reg broadcast(real x) {
            return __builtin_bit_cast(reg,
                                      __builtin_bit_cast(std::uint32_t, x) + vec<std::uint32_t, lanes>{});
        }
    };
    using word = typename words::real;

    static void run(const tile_args<T>& t, const auxinfo_t& next) {
        on_whole_tile<mr, nr>(t, [&](sum_t<T>* c, index_t ldc) PENTAD_INLINE_LAMBDA {
            const index_t steps = words_for(t.k);
            const auto* a = reinterpret_cast<const word*>(t.a);
            const auto* b = reinterpret_cast<const word*>(t.b);
            const auto sums =
                multiply_panels<words, sum_t<T>, Dot::vectors, nr, depth>(a, b, steps / depth, next);
            if constexpr (integer) {
                fold_integers(sums, t, a + steps * mr, b + steps * nr, reinterpret_cast<word*>(c), ldc);
            } else {
                tile<widest<base, float>, Dot::vectors, nr> floats;
                PENTAD_UNROLL
                for (int j = 0; j < nr; ++j) {
                    PENTAD_UNROLL
                    for (int i = 0; i < Dot::vectors; ++i) floats.col[j].v[i] = sums.col[j].v[i];
                }
                floats.fold_into(c, ldc, mr - lanes, t.alpha, t.beta);
            }
        });
    }

    template <class Packed, int Width>
    static void pack(const pack_args<T>& args) {
        const index_t steps = words_for(args.k);
        const index_t panel_bytes =
            ((steps * 4 + trailer_bytes) * Width + line_bytes - 1) / line_bytes * line_bytes;
        const std::uint8_t flip = args.is_unsigned != std::is_same_v<Packed, std::uint8_t> ? 0x80 : 0;
        std::byte* panel = args.panels;
        for (index_t i = 0; i < args.extent; i += Width, panel += panel_bytes) {
            const strided<const T> from = args.source.from(i, 0);
            const index_t rows = smaller<index_t>(Width, args.extent - i);
            auto* const out = reinterpret_cast<Packed*>(panel);
            index_t done = 0;
            if (from.cs == 1) {
                done = pack_rows<Packed, Width>(out, from, rows, args.k, flip);
            } else if (from.rs == 1 && rows == Width) {
                done = pack_columns<Packed, Width>(out, from, args.k, flip);
            }
            for (index_t p = done; p < steps * group; ++p) {
                for (index_t row = 0; row < Width; ++row) {
                    out[(p / group * Width + row) * group + p % group] =
                        p < args.k ? convert<Packed>(*from.at(smaller(row, rows - 1), p), flip) : Packed{};
                }
            }
            if constexpr (integer) append_row_sums<Packed, Width>(out, steps);
            if constexpr (winograd) append_winograd_terms<Packed, Width>(out, steps);
        }
    }

private:
    /// sum of (a - za)(b - zb) = sum of a b - zb * sum of a - za * (sum of b - k zb)
    PENTAD_INLINE static void fold_integers(const tile<words, Dot::vectors, nr>& sums, const tile_args<T>& t,
                                            const word* a_sums, const word* b_sums, word* c, index_t ldc) {
        const word a_zero = t.a_zero + (std::is_unsigned_v<typename Dot::a_packed> ? 128 : 0);
        const word b_zero = t.b_zero;
        const bool adds = t.beta != 0;
        auto by_row = column<words, Dot::vectors>::load(a_sums) * words::broadcast(b_zero);
        if constexpr (winograd) by_row = by_row + column<words, Dot::vectors>::load(a_sums + mr);
        PENTAD_UNROLL
        for (int j = 0; j < nr; ++j, c += ldc) {
            const word by_column =
                a_zero * (b_sums[j] - static_cast<word>(t.k) * b_zero) + (winograd ? b_sums[nr + j] : 0);
            auto x = adds ? column<words, Dot::vectors>::load(c) : column<words, Dot::vectors>::zero();
            PENTAD_UNROLL
            for (int i = 0; i < Dot::vectors; ++i) x.v[i] += sums.col[j].v[i] - by_row.v[i] - by_column;
            x.store(c);
        }
    }

    template <class Packed>
    PENTAD_INLINE static Packed convert(T x, std::uint8_t flip) {
        if constexpr (integer) {
            return static_cast<Packed>(static_cast<int8>(x ^ flip));
        } else {
            return x.bits;
        }
    }

    // The inner loops below have constant lengths, which the compiler turns into vector code. Each function
    // returns how much of k it packed.

    /// Rows run along k, so their groups are words already, and only need transposing.
    template <class Packed, int Width>
    static index_t pack_rows(Packed* out, strided<const T> from, index_t rows, index_t k, std::uint8_t flip) {
        constexpr index_t run = line_bytes / sizeof(T);
        alignas(line_bytes) Packed converted[Width][run];
        index_t p = 0;
        for (; p + run <= k; p += run) {
            for (index_t row = 0; row < Width; ++row) {
                const T* __restrict in = from.at(smaller(row, rows - 1), p);
                prefetch(in + Width * from.rs);
                for (index_t q = 0; q < run; ++q) converted[row][q] = convert<Packed>(in[q], flip);
            }
            transposer<base, float, false>::run(reinterpret_cast<float*>(out + p * Width), Width,
                                                reinterpret_cast<const float*>(converted), run / group, Width,
                                                run / group);
        }
        return p;
    }

    template <class Packed, int Width>
    static index_t pack_columns(Packed* __restrict out, strided<const T> from, index_t k, std::uint8_t flip) {
        index_t p = 0;
        for (; p + group <= k; p += group, out += index_t{Width} * group) {
            T in[group][Width];
            PENTAD_UNROLL
            for (int g = 0; g < group; ++g) {
                __builtin_memcpy(in[g], from.at(0, p + g), sizeof in[g]);
                prefetch(from.at(0, p + g) + line_bytes / sizeof(T));
            }
            for (int row = 0; row < Width; ++row) {
                PENTAD_UNROLL
                for (int g = 0; g < group; ++g) out[row * group + g] = convert<Packed>(in[g][row], flip);
            }
        }
        return p;
    }

    /// The instruction itself sums the groups, against ones. `lanes` steps make a whole number of vectors.
    template <class Packed, int Width>
    static void append_row_sums(Packed* panel, index_t steps) {
        const auto ones = words::broadcast(group == 4 ? 0x01010101 : 0x00010001);
        const auto* in = reinterpret_cast<const word*>(panel);
        constexpr int span = Width % lanes == 0 ? 1 : lanes;
        auto partial = column<words, span * Width / lanes>::zero();
        index_t step = 0;
        for (; step + span <= steps; step += span, in += index_t{span} * Width) {
            PENTAD_UNROLL
            for (int i = 0; i < span * Width / lanes; ++i) {
                const auto x = words::load(in + i * lanes);
                partial.v[i] = std::is_unsigned_v<Packed> ? words::fma(x, ones, partial.v[i])
                                                          : words::fma(ones, x, partial.v[i]);
            }
        }
        word spilled[span * Width];
        partial.store(spilled);
        word totals[Width] = {};
        for (int i = 0; i < span * Width; ++i) totals[i % Width] += spilled[i];
        for (index_t i = step * Width * group; i < steps * Width * group; ++i)
            totals[i / group % Width] += panel[i];
        __builtin_memcpy(panel + steps * Width * group, totals, sizeof totals);
    }

    template <class Packed, int Width>
    static void append_winograd_terms(Packed* panel, index_t steps) {
        constexpr int row = Width * group;
        word partial[row] = {};
        for (index_t step = 0; step < steps; step += depth, panel += index_t{depth} * row) {
            for (int i = 0; i < row; ++i) partial[i] += panel[i] * panel[row + i];
        }
        word totals[Width] = {};
        for (int i = 0; i < row; ++i) totals[i / group] += partial[i];
        __builtin_memcpy(panel + row, totals, sizeof totals);
    }
};

template <class Dot, class G = grouped<Dot>>
inline constexpr kernel_slots<typename Dot::element> grouped_slots{
    .pack_a = &G::template pack<typename Dot::a_packed, G::mr>,
    .pack_b = &G::template pack<typename Dot::b_packed, G::nr>,
    .a_format = {4 / G::group, G::group* G::depth, G::trailer_bytes},
    .b_format = {4 / G::group, G::group* G::depth, G::trailer_bytes},
};

template <class Dot>
constexpr gemm_kernel<typename Dot::element> make_grouped_kernel(const char* name) {
    using G = grouped<Dot>;
    return {.name = name,
            .needs = Dot::needs,
            .mr = G::mr,
            .nr = G::nr,
            .run = &G::run,
            .slots = &grouped_slots<Dot>};
}

}  // namespace
}  // namespace pentad::kernels
