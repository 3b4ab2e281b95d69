// The providers that this process knows, and their order. None is ever destroyed, and no reader locks.
#pragma once

#include <string_view>
#include <vector>

#include "frame/providers/choice.hpp"

namespace pentad::detail {

inline constexpr std::string_view builtin_provider = "pentad";

/// Throws config_error if its name is taken or unusable, or if it offers nothing.
void add_provider(const provider& offer);

/// Changes whenever a provider is added, and is null before the first.
const void* directory_version() noexcept;

/// The ranking that a list of names gives. Throws config_error for the first that cannot be had.
std::vector<const provider*> ranking_named(std::string_view names);

/// By PENTAD_PROVIDERS, leaving out with one warning what cannot be had; without it, by rank.
/// Throws bad_alloc.
ranking default_ranking();

}  // namespace pentad::detail
