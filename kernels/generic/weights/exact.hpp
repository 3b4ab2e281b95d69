// Float activations against decoded weights.
#pragma once

#include "kernels/generic/narrow.hpp"
#include "kernels/generic/tile.hpp"
#include "kernels/generic/weights/decoder.hpp"

namespace pentad::kernels {
namespace {

/// Calls use(address of `weight_block` contiguous floats, block, token) for each block that is to be
/// prepared.
template <class Use>
PENTAD_INLINE void for_each_token_block(const token_args& args, const Use& use) {
    for (index_t block = args.first; block < args.last; ++block) {
        const index_t count = smaller(weight_block, args.inputs - block * weight_block);
        for (index_t token = 0; token < args.tokens; ++token) {
            const float* x = args.x.at(token, block * weight_block);
            float gathered[weight_block];
            if (count < weight_block || args.x.cs != 1) {
                for (index_t i = 0; i < weight_block; ++i) gathered[i] = i < count ? x[i * args.x.cs] : 0;
                x = gathered;
            }
            use(x, block, token);
        }
    }
}

template <class Isa>
void copy_tokens(const token_args& args) noexcept {
    for_each_token_block(args, [&](const float* x, index_t block, index_t token) {
        float* const to =
            static_cast<float*>(args.prepared) + block * weight_block * args.tokens + token * exact_run;
        PENTAD_UNROLL
        for (index_t i = 0; i < weight_block; i += exact_run)
            __builtin_memcpy(to + i * args.tokens, x + i, exact_run * sizeof(float));
    });
}

template <class V, int Panels = 1>
PENTAD_INLINE void clear_sums(const weight_tile& t) {
    for (index_t token = 0; token < t.tokens; ++token) {
        for (index_t p = 0; p < t.panels; p += Panels)
            column<V, Panels>::zero().store(t.sums + token * strip_outputs + p * V::lanes);
    }
}

/// Calls add(sums with a column for each of some tokens, the first of those). The chains of a few keep a core
/// busier than one does.
template <class V, int Panels, int Few, class Add>
PENTAD_INLINE void for_each_few_tokens(index_t tokens, float* sums, const Add& add, index_t first = 0) {
    for (; first + Few <= tokens; first += Few) {
        tile<V, Panels, Few> some;
        PENTAD_UNROLL
        for (int i = 0; i < Few * Panels; ++i) {
            // Not by `load`, which would hold a register for each until the end.
            some.col[i / Panels].v[i % Panels] =
                read_as<typename V::reg>(sums + (first + i / Panels) * strip_outputs + i % Panels * V::lanes);
        }
        add(some, first);
        PENTAD_UNROLL
        for (int t = 0; t < Few; ++t) some.col[t].store(sums + (first + t) * strip_outputs);
    }
    if constexpr (Few > 1) for_each_few_tokens<V, Panels, 1>(tokens, sums, add, first);
}

template <class Bytes, int Id>
struct exact_weights {
    using D = decoder<Bytes, Id>;
    using V = typename D::V;
    using reg = typename V::reg;

    /// A run of weights stays in registers for all the tokens, whose sums wait in L1. So one tile serves any
    /// number of tokens. With few, the panels' chains are what hides the latency of an FMA.
    static void multiply(const weight_tile& shared) noexcept {
        const weight_tile t = shared;  // a copy, which no store can change
        if constexpr (D::layout.scales == scaling::none) {
            if (t.tokens == 1 && t.panels % side_by_side == 0) return multiply_one_token(t);
        }
        clear_sums<V>(t);
        for (index_t run = t.first * runs; run < t.last * runs; ++run) {
            coded_panels w = t.w;
            for (index_t p = 0; p < t.panels; ++p, w = w.from(1)) {
                D::template look_ahead<run_bytes>(w, run / runs, run * run_bytes, 512);
                reg weights[exact_run];
                D::floats(w, run, weights);
                const float* x = static_cast<const float*>(t.prepared) + run * exact_run * t.tokens;
                for_each_few_tokens<V, 1, 4>(
                    t.tokens, t.sums + p * V::lanes,
                    [&]<int Tokens>(tile<V, 1, Tokens>& sums, index_t first) PENTAD_INLINE_LAMBDA {
                        PENTAD_UNROLL
                        for (int i = 0; i < exact_run; ++i) {
                            PENTAD_UNROLL
                            for (int k = 0; k < Tokens; ++k)
                                sums.col[k].add_product({weights[i]},
                                                        factor_at(x + (first + k) * exact_run, i));
                        }
                    });
            }
        }
    }

    static void decode(const coded_panels& shared, index_t first, index_t count, float* to,
                       index_t ld) noexcept {
        const coded_panels w = shared;
        for (index_t run = first / exact_run; count > 0; ++run, count -= exact_run) {
            D::template look_ahead<run_bytes>(w, run / runs, run * run_bytes, 1024);
            reg weights[exact_run];
            D::floats(w, run, weights);
            PENTAD_UNROLL
            for (int i = 0; i < exact_run; ++i, to += ld) {
                if (i < count) V::store(to, weights[i]);
            }
        }
    }

private:
    static constexpr index_t runs = weight_block / exact_run;
    static constexpr int run_bytes = D::block_bytes / runs;
    static constexpr int side_by_side = 4;

    /// Weights with no scales come as fast as memory can bring them only if the sums stay in registers and a
    /// few panels share each input. The order of the sums is the same.
    PENTAD_INLINE static void multiply_one_token(const weight_tile& t) {
        for (index_t first = 0; first < t.panels; first += side_by_side) {
            reg sums[side_by_side] = {};
            for (index_t run = t.first * runs; run < t.last * runs; ++run) {
                const float* x = static_cast<const float*>(t.prepared) + run * exact_run;
                PENTAD_UNROLL
                for (int p = 0; p < side_by_side; ++p) {
                    const coded_panels w = t.w.from(first + p);
                    D::template look_ahead<run_bytes>(w, run / runs, run * run_bytes, 1024);
                    reg weights[exact_run];
                    D::floats(w, run, weights);
                    PENTAD_UNROLL
                    for (int i = 0; i < exact_run; ++i)
                        sums[p] = V::fma(weights[i], factor_at(x, i), sums[p]);
                }
            }
            PENTAD_UNROLL
            for (int p = 0; p < side_by_side; ++p) V::store(t.sums + (first + p) * V::lanes, sums[p]);
        }
    }

    PENTAD_INLINE static reg factor_at(const float* x, int i) {
        if constexpr (V::isa::fma_by_lane)
            return V::broadcast(V::load(x + i / V::lanes * V::lanes)[i % V::lanes]);
        return V::broadcast(x[i]);
    }
};

template <class Isa>
void deliver_gated(const operand& to, float* from, const float* gate, index_t ld) noexcept {
    using V = widest<Isa, float>;
    for (index_t j = 0; gate != nullptr && j < to.cols; ++j) {
        index_t at = j * ld;
        for (; at + V::lanes <= j * ld + to.rows; at += V::lanes)
            V::store(from + at, V::load(from + at) * V::load(gate + at));
        for (; at < j * ld + to.rows; ++at) from[at] *= gate[at];
    }
    deliver<Isa>(to.as<void>(), to.type, {from, 1, ld}, to.rows, to.cols);
}

template <class Bytes>
constexpr exact_weight_kernels make_exact_weight_kernels() {
    using Isa = typename Bytes::isa;
    return []<int... Id>(std::integer_sequence<int, Id...>) -> exact_weight_kernels {
        return {.lanes = widest<Isa, float>::lanes,
                .is_fused = Isa::fused,
                .prepare = copy_tokens<Isa>,
                .multiply = {exact_weights<Bytes, Id>::multiply...},
                .decode = {exact_weights<Bytes, Id>::decode...},
                .deliver = deliver_gated<Isa>};
    }(std::make_integer_sequence<int, std::size(weight_layouts)>{});
}

}  // namespace
}  // namespace pentad::kernels
