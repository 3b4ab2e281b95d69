// The one road that a checked problem takes: to a provider if one accepts it, else to the engine, and into
// the log.
//
// Every entry point ends here, so none can forget a provider, the log or the thread limit, and `explain`
// cannot disagree with a call. The price is too high for a tiny product, so gemm's entry points first call
// `try_tiny` and `try_thin`.
#pragma once

#include "frame/api/call_settings.hpp"

namespace pentad::detail {

/// BLAS and C callers get the reference BLAS's quick returns. They cannot catch either, so if a provider
/// throws, they get the engine's result.
enum class caller : std::uint8_t { cpp, blas };

/// A plan that is made once for many calls.
struct kept_plan {
    resources available;
    plan how;
    bool stores_sums;

    kept_plan(const problem& shape, const call_settings& settings) noexcept;
};

/// `kept` is used if it holds for this call.
void serve(const problem& p, const call_settings& settings, caller from, const kept_plan* kept = nullptr);

explanation explanation_of(const problem& p, const call_settings& settings);

/// The provider that accepts the problem, or null for the engine.
const provider* provider_for(const problem& p, const call_settings& settings);

}  // namespace pentad::detail
