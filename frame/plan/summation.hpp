// The choices that decide the bits: where k is cut, and whether dot tiles run. They read only the shape, the
// transposition and the config's kernel and KC, never threads, caches or a leading dimension.
#pragma once

#include "frame/plan/shape.hpp"

namespace pentad::detail {

/// Even blocks, in place of full ones and a sliver. With portable bits the cuts are at multiples of KC.
constexpr index_t k_block(index_t k, index_t kc, index_t group, bool portable_bits) {
    if (portable_bits || k <= kc) return kc;
    constexpr index_t unrolled = 16;  // whole cache lines and whole rounds of the k loop
    return even_block(k, kc, kc % unrolled == 0 ? unrolled : group);
}

/// The long side must run along k. The short one is copied if it does not, so its strides do not matter.
inline bool wants_dot(const shape& s) {
    const forcing& forced = s.r.forced;
    if (!s.has_direct || s.r.tuning->portable_bits || forced.no_dot || s.masks_diagonal || s.k < s.lanes)
        return false;
    const auto& wide = s.wide();
    const auto& thin = s.thin();
    if (thin.mirrored || thin.prepacked || wide.prepacked) return false;
    // Of two equal sides either may be called the long one, so both must qualify.
    if (wide.extent > 1 && !(wide.runs_along_k() && (wide.extent > thin.extent || thin.runs_along_k())))
        return false;
    if (forced.route != path::automatic && forced.route != path::tiny) return forced.route == path::dot;
    return thresholds::suits_dot(s.a.extent, s.b.extent, s.k, s.lanes, s.parts);
}

/// No block is shorter than a vector.
inline index_t dot_k_block(const shape& s) {
    index_t kc = even_block(s.k, std::max(thresholds::longest_run_bytes / s.sum_bytes, s.lanes), s.lanes);
    while (s.k > kc && s.k % kc != 0 && s.k % kc < s.lanes) kc += s.lanes;
    return kc;
}

/// A thin product whose wide operand runs along k takes a multiple of KC, to read that operand in longer
/// runs. The thinner it is, the more of k it has room for in L2.
inline index_t chain_k_block(const shape& s) {
    using namespace thresholds;
    const bool portable = s.r.tuning->portable_bits;
    const index_t thin = s.thin().extent;
    const bool streams_along_k = s.has_direct && s.wide().runs_along_k() && s.wide().extent > slender * thin;
    index_t multiple = 1;
    if (streams_along_k && !portable && !s.r.forced.plain_kc) {
        multiple = thin <= very_thin_panels * s.mr ? 4 : thin <= thin_panels * s.mr ? 2 : 1;
        multiple = std::clamp<index_t>(longest_run_bytes / (s.limits.kc * s.sum_bytes), 1, multiple);
    }
    return k_block(s.k, multiple * s.limits.kc, s.group, portable);
}

}  // namespace pentad::detail
