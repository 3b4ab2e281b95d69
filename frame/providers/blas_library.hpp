// Another BLAS, loaded at run time, as a provider.
#pragma once

#include <string_view>

#include <pentad/provider.hpp>

namespace pentad::detail {

inline bool is_path(std::string_view name) noexcept {
    return name.find_first_of("/.") != std::string_view::npos;
}

/// Whether `name` is that of a well-known BLAS, in any letter case.
bool is_known_blas(std::string_view name) noexcept;

/// Takes a well-known name or a path. The library is never unloaded. Throws config_error if it is unusable.
provider load_blas(std::string_view name);

}  // namespace pentad::detail
