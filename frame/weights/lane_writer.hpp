// Writes one output's weights into its lane of a panel. kernels/generic/weights/decoder.hpp reads them.
#pragma once

#include <bit>
#include <cstring>

#include "kernels/weight_kernels.hpp"

namespace pentad::detail {

using block_codes = std::array<std::uint8_t, weight_block>;

/// The field may lie at any address.
template <class T>
T field_at(const std::uint8_t* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

class lane_writer {
public:
    lane_writer(const coded_panels& panel, index_t lanes, index_t lane)
        : codes_(const_cast<std::byte*>(panel.codes)),
          header_(const_cast<std::byte*>(panel.headers)),
          lanes_(lanes),
          lane_(lane) {}

    /// The next field of the headers.
    template <class T>
    void field(T value) {
        append(header_, value);
    }

    /// The next weight of a layout of floats.
    template <class T>
    void element(T value) {
        append(codes_, value);
    }

    template <int Bits>
    void codes(const block_codes& block) {
        const auto steps = std::bit_cast<std::array<std::uint32_t, 8>>(block);
#pragma GCC unroll 8
        for (int word = 0; word < Bits; ++word) {
            std::uint32_t joined = 0;
#pragma GCC unroll 8
            for (int step = 0; step < 8; ++step) {
                if (const code_piece piece = code_pieces<Bits>.of[step][word]; piece.mask != 0)
                    joined |= (steps[step] & piece.mask) << piece.shift;
            }
            append(codes_, joined);
        }
    }

private:
    template <class T>
    void append(std::byte*& to, T value) const {
        std::memcpy(to + lane_ * sizeof value, &value, sizeof value);
        to += lanes_ * sizeof value;
    }

    std::byte* codes_;
    std::byte* header_;
    index_t lanes_, lane_;
};

}  // namespace pentad::detail
