// Turns a public epilogue into the engine's. The engine does bias, activation and clamp for float and double;
// everything else happens here, in its callback for each finished tile.
#pragma once

#include <atomic>
#include <exception>

#include <pentad/operands.hpp>

#include "config/config.hpp"
#include "frame/api/failure.hpp"
#include "frame/plan/problem.hpp"

namespace pentad::detail {

/// Keeps an exception of the program's callback from crossing the engine. After one, the rest are skipped.
class callback_guard {
public:
    template <class T>
    void call(const pentad::epilogue<T>& steps, const matrix_view<T>& tile, index_t row,
              index_t col) noexcept {
        if (!steps.on_tile || has_failed_.load(std::memory_order_relaxed)) return;
        try {
            steps.on_tile(tile, row, col);
        } catch (...) {
            if (!has_failed_.exchange(true)) first_ = std::current_exception();
        }
    }

    /// Once the engine has returned.
    void rethrow() const {
        if (first_) throw callback_exception{first_};
    }

private:
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr first_;
};

inline bool clamps(const interval& bounds) noexcept {
    return bounds.low != interval{}.low || bounds.high != interval{}.high;
}

/// The state of the engine's callback.
template <class Out>
struct finisher {
    output<Out> c;
    scalar_t<Out> alpha, beta;
    const config* tuning;
    callback_guard* guard;

    /// For floating-point inputs, whose sums the engine stores in C.
    epilogue<Out> in_place() noexcept;
    /// For 8-bit inputs, whose sums reach only the callback.
    epilogue<std::int32_t> from_integer_sums() noexcept;
};

}  // namespace pentad::detail
