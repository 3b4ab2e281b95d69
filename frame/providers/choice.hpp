// Which provider serves a request.
#pragma once

#include <span>

#include <pentad/provider.hpp>

#include "frame/plan/operations.hpp"
#include "kernels/elements.hpp"
#include "os/thread_flag.hpp"

namespace pentad::detail {

/// The providers that rank above the built-in engine, highest first.
using ranking = std::span<const provider* const>;

inline bool offers_anything(const provider& p) noexcept {
    return p.for_float.run || p.for_double.run || p.for_complex_float.run || p.for_complex_double.run;
}

template <class T>
const service<T>& service_for(const provider& p) noexcept {
    if constexpr (std::is_same_v<T, float>) return p.for_float;
    if constexpr (std::is_same_v<T, double>) return p.for_double;
    if constexpr (std::is_same_v<T, cfloat>) return p.for_complex_float;
    if constexpr (std::is_same_v<T, cdouble>) return p.for_complex_double;
}

/// While one lives, this thread's calls go to the built-in engine. So a provider may call Pentad, on purpose
/// or through a BLAS symbol, without coming back to itself.
class inside_provider {
public:
    inside_provider() noexcept { active_.set(true); }
    ~inside_provider() { active_.set(false); }
    inside_provider(const inside_provider&) = delete;
    inside_provider& operator=(const inside_provider&) = delete;

    static bool may_enter() noexcept { return !active_.get() && active_.is_usable(); }

private:
    static inline constinit os::thread_flag active_;
};

/// For a request that multiplies something. Null for the built-in engine.
template <class T>
const provider* choose(ranking providers, const request<T>& r) {
    if (providers.empty() || !inside_provider::may_enter()) return nullptr;
    const inside_provider guard;
    for (const provider* candidate : providers) {
        const service<T>& offer = service_for<T>(*candidate);
        if (offer.run && is_among(r.op, offer.operations) && (!offer.accepts || offer.accepts(r))) {
            return candidate;
        }
    }
    return nullptr;
}

template <class T>
void serve(const provider& chosen, const request<T>& r) {
    const inside_provider guard;
    service_for<T>(chosen).run(r);
}

}  // namespace pentad::detail
