// The one road that a checked call of level 1 or 2 takes: to the engine, and into the log. No provider is
// asked.
#pragma once

#include "frame/api/call_settings.hpp"
#include "frame/vectors/calls.hpp"

namespace pentad::detail {

template <class T>
vector_result<T> serve(const vector_call<T>& call, const call_settings& settings) noexcept;

template <class T>
void serve(const matrix_call<T>& call, const call_settings& settings) noexcept;

}  // namespace pentad::detail
