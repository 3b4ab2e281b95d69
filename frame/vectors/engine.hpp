// The entry points of levels 1 and 2. Like those of level 3, they do not fail, and give the same bits with
// any number of threads, or with no memory to be had.
#pragma once

#include "frame/vectors/calls.hpp"
#include "frame/vectors/crew.hpp"

namespace pentad::detail {

/// The bytes that pass through the cores between one meeting of the threads and the next.
template <class T>
index_t traffic_of(const vector_call<T>& call) noexcept;
template <class T>
index_t traffic_of(const matrix_call<T>& call) noexcept;

template <class T>
vector_result<T> execute(const vector_call<T>& call, const crew& workers) noexcept;
template <class T>
void execute(const matrix_call<T>& call, const crew& workers) noexcept;

}  // namespace pentad::detail
