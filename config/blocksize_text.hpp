// Blocksizes as text, in the form that PENTAD_BLOCKSIZES takes: "d:mc=96,kc=384,nc=4080 s:kc=512".
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "config/config.hpp"

namespace pentad::detail {

/// An element type's name in that text. It is also its field in a config_row.
template <class T>
inline constexpr std::string_view type_label = std::is_same_v<T, float>      ? "s"
                                               : std::is_same_v<T, double>   ? "d"
                                               : std::is_same_v<T, cfloat>   ? "c"
                                               : std::is_same_v<T, cdouble>  ? "z"
                                               : std::is_same_v<T, bfloat16> ? "bf16"
                                                                             : "i8";

/// Applies with_blocksizes for each type that `text` names. Throws config_error if any of it is invalid.
config with_blocksizes(config base, std::string_view text);

/// The text for one type, such as "d:mc=96,kc=384,nc=4080". Sizes of zero are left out.
std::string blocksizes_text(std::string_view label, const blocksizes& blocks);

}  // namespace pentad::detail
