// What the tests and the command need beyond the public interface. libpentad does not export it.
#pragma once

#include <string>
#include <vector>

#include <pentad/context.hpp>

#include "frame/plan/plan.hpp"

namespace pentad::detail {

/// A context that runs on the built-in engine with exactly this config and these overrides. With `threads`
/// positive, that is the thread count whatever the machine has. The config's methods must outlive it.
context make_context(const config& tuning, const forcing& forced = {}, int threads = 0,
                     executor* on = nullptr);

/// Valid for as long as `from` or a copy of it lives.
const config& config_of(const context& from) noexcept;

/// In order of rank. The last is "pentad".
std::vector<std::string> provider_names(const context& from);

}  // namespace pentad::detail
