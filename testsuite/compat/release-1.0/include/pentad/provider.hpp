// Ranked alternatives to the built-in engine. docs/providers.md has the rules.
#pragma once

#include <pentad/request.hpp>

namespace pentad {

/// What a provider does for one element type. Any threads may call its functions at once. A request that
/// reaches them is valid, has no empty matrix, and has an alpha that is not zero.
template <class T>
struct service {
    operation operations = operation::gemm;
    std::function<void(const request<T>&)> run = {};      ///< empty to offer nothing
    std::function<bool(const request<T>&)> accepts = {};  ///< empty to accept all; must not read the matrices
    detail::reserved reserved = {};
};

struct PENTAD_ABI_TAG provider {
    std::string name = {};  ///< letters, digits, '-' and '_'
    int rank = 1;           ///< the highest goes first, and the built-in engine's is zero
    service<float> for_float = {};
    service<double> for_double = {};
    service<std::complex<float>> for_complex_float = {};
    service<std::complex<double>> for_complex_double = {};
    detail::reserved reserved = {};
};

/// Adds a provider for the rest of the process. The default context, which the BLAS symbols use too, sees it
/// at once; other contexts see the providers that were registered before they were made.
PENTAD_API void register_provider(const provider& offer, status* outcome = nullptr);

}  // namespace pentad
