// Packs a sum of scaled blocks. They are added to the panels one by one, since blocks that lie a power of two
// apart would evict each other from L1 if they were read side by side.
#pragma once

#include <bit>

#include "kernels/generic/normwise/steps.hpp"
#include "kernels/normwise_kernels.hpp"

namespace pentad::kernels {
namespace {

/// Of a power of two. For zero it gives some finite number, where a division would raise a flag.
template <class R>
PENTAD_INLINE R inverse_of_scale(R scale) {
    return __builtin_bit_cast(R, 2 * __builtin_bit_cast(bits_of<R>, R{1}) - read_as<bits_of<R>>(&scale));
}

/// With `Pairs`, a panel ends with minus the sum of a0 a1 for each row, as `winograd_steps` needs.
template <class Isa, class T, int Width, bool Pairs>
class sum_packer {
public:
    static void run(const sum_pack_args<T>& args) {
        const index_t strips = (args.extent + longest_strip - 1) / longest_strip;
        const index_t strip = args.cs == 1 ? Width : rounded_up((args.extent + strips - 1) / strips, Width);
        for (index_t first = 0; first < args.extent; first += strip)
            sum_packer(args, first, smaller(strip, args.extent - first)).pack_strip();
    }

private:
    using real = real_t<T>;
    static constexpr int lanes = Width % widest<Isa, T>::lanes == 0 ? widest<Isa, T>::lanes : Width & -Width;
    using V = simd<Isa, real, lanes>;
    /// Rows whose columns are read together: a run of memory that repays starting it.
    static constexpr index_t longest_strip = 1024 / sizeof(T) / Width * Width + Width;

    sum_packer(const sum_pack_args<T>& args, index_t first, index_t rows)
        : args_(args),
          first_(first),
          rows_(rows),
          stride_(args.panel_bytes / index_t{sizeof(real)}),
          panels_(reinterpret_cast<real*>(args.panels) + first / Width * stride_) {}

    void pack_strip() {
        const summand<T>& first = args_.blocks[0];
        replaces_ = args_.count > 0 && first.rows >= first_ + rows_ && first.k == args_.k;
        if (!replaces_) __builtin_memset(panels_, 0, rows_ / Width * args_.panel_bytes);
        for (int b = 0; b < args_.count; ++b, replaces_ = false) add(args_.blocks[b]);
        if constexpr (Pairs) {
            for (index_t i = 0; i < rows_ / Width; ++i) sum_pairs(panels_ + i * stride_);
        }
    }

    void add(const summand<T>& block) {
        const index_t live = smaller(rows_, block.rows - first_);
        if (live <= 0) return;
        for (index_t i = 0; i < live; ++i)
            weights_[i] = block.sign * inverse_of_scale(block.scales[first_ + i]);
        const strided<const T> from = {block.data + first_ * args_.rs, args_.rs, args_.cs};
        const index_t whole = live / Width * Width;
        if (args_.cs != 1) {
            replaces_ ? add_columns<true>(from, whole, block.k) : add_columns<false>(from, whole, block.k);
        } else if (whole > 0) {
            replaces_ ? add_rows<true>(from, block.k) : add_rows<false>(from, block.k);
        }
        for (index_t i = whole; i < live; ++i) add_elements(from, i, 0, block.k);
    }

    template <class Real>
    PENTAD_INLINE Real mixed(Real re, Real im) const {
        return re * args_.of_real + im * args_.of_imaginary;
    }

    [[gnu::noinline]] void add_elements(strided<const T> from, index_t i, index_t first, index_t last) const {
        real* const out = panels_ + i / Width * stride_ + i % Width;
        for (index_t p = first; p < last; ++p) {
            const real* const in = reals(from.at(i, p));
            const auto re = read_as<real>(in);
            const real x = is_complex<T> ? mixed(re, read_as<real>(in + parts<T> - 1)) : re;
            out[p * Width] = weights_[i] * x + (replaces_ ? 0 : out[p * Width]);
        }
    }

    template <int... I>
    PENTAD_INLINE typename V::reg load(const T* from, std::integer_sequence<int, I...> /*lanes*/) const {
        const auto x = V::load(reals(from));
        if constexpr (is_complex<T>) {
            const auto y = V::load(reals(from) + lanes);
            return mixed(__builtin_shufflevector(x, y, (2 * I)...),
                         __builtin_shufflevector(x, y, (2 * I + 1)...));
        }
        return x;
    }

    /// A few columns at a time across all the panels, so that the source is read along its lines.
    template <bool Replaces>
    [[gnu::noinline]] void add_columns(strided<const T> from, index_t rows, index_t k) const {
        constexpr index_t run = 8;
        constexpr int line = line_bytes / sizeof(T);
        for (index_t p = 0; p < k; p += run) {
            for (index_t i = 0; i < rows; i += Width) {
                const auto weights = column<V, Width / lanes>::load(weights_ + i);
                const T* in = from.data + i + p * from.cs;
                real* out = panels_ + i / Width * stride_ + p * Width;
                for (index_t q = smaller(run, k - p); q > 0; --q, in += from.cs, out += Width) {
                    PENTAD_UNROLL
                    for (int at = 0; at < Width; at += line) prefetch_to_l2(in + 2 * run * from.cs + at);
                    PENTAD_UNROLL
                    for (int at = 0; at < Width; at += lanes) {
                        const auto x = load(in + at, std::make_integer_sequence<int, lanes>{});
                        V::store(out + at, V::fma(x, weights.v[at / lanes],
                                                  Replaces ? typename V::reg{} : V::load(out + at)));
                    }
                }
            }
        }
    }

    /// One panel, from rows that run along k. A complex row is transposed as twice as many reals.
    template <bool Replaces>
    [[gnu::noinline]] void add_rows(strided<const T> from, index_t k) const {
        using W = simd<Isa, real, (lanes * sizeof(real) > 32 ? lanes / 2 : lanes)>;
        constexpr int side = segment_lanes<real>;
        constexpr int line = line_bytes / sizeof(T);
        const index_t rs = from.rs * parts<T>;
        const index_t whole = k / line * line;
        for (int i = 0; i < Width; i += W::lanes) {
            const auto weights = W::load(weights_ + i);
            const real* in = reals(from.at(i, 0));
            for (real* out = panels_ + i; out < panels_ + whole * Width;) {
                // The rows are too short for the hardware prefetcher to catch on.
                PENTAD_UNROLL
                for (int r = 0; r < W::lanes; ++r) prefetch(in + (Width + r) * rs);
                PENTAD_UNROLL
                for (int at = 0; at < line_bytes; at += 16, in += side) {
                    typename W::reg x[side];
                    PENTAD_UNROLL
                    for (int r = 0; r < side; ++r)
                        x[r] = transposer<Isa, real>::template gather<W::lanes / side>(in + r * rs, rs);
                    interleave(x);
                    PENTAD_UNROLL
                    for (int q = 0; q < side; q += parts<T>, out += Width) {
                        const auto value = is_complex<T> ? mixed(x[q], x[q + parts<T> - 1]) : x[q];
                        W::store(out, W::fma(value, weights, Replaces ? typename W::reg{} : W::load(out)));
                    }
                }
            }
        }
        for (int i = 0; whole < k && i < Width; ++i) add_elements(from, i, whole, k);
    }

    void sum_pairs(real* panel) const {
        using row = column<V, Width / lanes>;
        row sums = row::zero();
        for (index_t p = 0; p < args_.k; p += steps_in_group, panel += steps_in_group * Width) {
            const row x0 = row::load(panel);
            const row x1 = row::load(panel + Width);
            PENTAD_UNROLL
            for (int i = 0; i < Width / lanes; ++i) sums.v[i] = V::fma(-x0.v[i], x1.v[i], sums.v[i]);
        }
        sums.store(panel);
    }

    const sum_pack_args<T>& args_;
    index_t first_, rows_, stride_;
    real* panels_;
    bool replaces_ = false;  // the first block needs no zeros to be added to, if it fills the panels
    real weights_[longest_strip];
};

}  // namespace
}  // namespace pentad::kernels
