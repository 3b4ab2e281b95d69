// The checks of gemm's operands, shared by single calls, batches and plans.
#pragma once

#include <pentad/operands.hpp>

#include "config/config.hpp"
#include "frame/api/checks.hpp"

namespace pentad::detail {

/// Everything that does not depend on an address or a scalar.
template <class In, class Out>
void check_shapes(const operands<In, Out>& x, const config& tuning);

template <class In, class Out>
void check_addresses(const operands<In, Out>& x, bool reads_inputs);

/// For operands of known shapes at many addresses: a few comparisons that spare most of them check_addresses.
class address_screen {
public:
    template <class In, class Out>
    explicit address_screen(const operands<In, Out>& x) noexcept
        : a_(reach_of(x.a.view)),
          b_(reach_of(x.b.view)),
          c_(reach_of(x.c.view)),
          a_is_packed_(x.a.packed != nullptr),
          b_is_packed_(x.b.packed != nullptr),
          has_epilogue_(x.c.steps != nullptr) {}

    bool passes(const void* a, const void* b, const void* c) const noexcept {
        const auto is_clear = [&](const void* input, reach extent) {
            return input != nullptr && lie_apart(reinterpret_cast<std::uintptr_t>(input), extent,
                                                 reinterpret_cast<std::uintptr_t>(c), c_);
        };
        return c != nullptr && !has_epilogue_ && (a_is_packed_ || is_clear(a, a_)) &&
               (b_is_packed_ || is_clear(b, b_));
    }

private:
    template <class T>
    static reach reach_of(const matrix_view<T>& x) noexcept {
        const footprint covered("", x);
        return covered.empty() ? reach{} : covered.bounds();
    }

    reach a_, b_, c_;
    bool a_is_packed_, b_is_packed_, has_epilogue_;
};

}  // namespace pentad::detail
