// The one road that a checked factorisation takes: to the engine, and into the log. No provider is asked.
#pragma once

#include "frame/api/call_settings.hpp"
#include "frame/factor/calls.hpp"

namespace pentad::detail {

/// Returns LAPACK's `info`.
template <class T>
index_t serve(const factor_call<T>& call, const call_settings& settings) noexcept;

}  // namespace pentad::detail
