// Variations of a config as text, in the forms that PENTAD_BLOCKSIZES and PENTAD_THRESHOLDS take:
// "d:mc=96,kc=384,nc=4080 s:kc=512" and "short_k=64,slender=3".
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "config/config.hpp"

namespace pentad::detail {

/// An input type's name in that text. It is also its field in a config_row.
template <class T>
inline constexpr std::string_view type_label = input_types[type_of<T>.id].label;

/// Applies with_blocksizes for each type that `text` names. Throws config_error if any of it is invalid.
config with_blocksizes(config base, std::string_view text);

/// The text for one type, such as "d:mc=96,kc=384,nc=4080". Sizes of zero are left out.
std::string blocksizes_text(std::string_view label, const blocksizes& blocks);

/// Any value from `least` to `most` gives right results.
struct named_threshold {
    std::string_view name;
    index_t thresholds::* value;
    index_t least, most;
};

std::span<const named_threshold> named_thresholds() noexcept;

/// Throws config_error if any of the text is invalid.
config with_thresholds(config base, std::string_view text);

/// Those that differ from the defaults, such as "slender=3,short_k=64".
std::string thresholds_text(const thresholds& values);

/// For people, to follow the word "sums".
const char* order_text(sum_order order) noexcept;

}  // namespace pentad::detail
