// Where and how a call runs.
#pragma once

#include <memory>
#include <string>

#include <pentad/version.h>
#include <pentad/error.hpp>
#include <pentad/kernel.hpp>

// Strings, functions and shared pointers cross into the library, so both sides need the same standard
// library. The tag puts any but the usual one into the symbols' names, which makes a mismatch a link error.
#if defined(_LIBCPP_VERSION)
#define PENTAD_ABI_TAG [[gnu::abi_tag("libcxx")]]
#elif defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#define PENTAD_ABI_TAG [[gnu::abi_tag("cxx98")]]
#else
#define PENTAD_ABI_TAG
#endif

namespace pentad {

class executor;

namespace detail {

struct context_state;
/// The library's way into the public classes.
struct access;

}  // namespace detail

/// Whatever is left unset comes from the environment, as it does for the default context.
struct PENTAD_ABI_TAG context_options {
    std::string config = {};               ///< a row of the registry, such as "zen2", or "auto"
    bool portable_bits = false;            ///< gemm gives the same bits on every CPU; no provider is used
    blocksizes blocks = {};                ///< for every element type
    std::string providers = {};            ///< names or paths in order of rank, such as "openblas,pentad"
    pentad::executor* executor = nullptr;  ///< in place of Pentad's threads; it must outlive the calls
    std::string kernel_library = {};       ///< the path of a shared object that defines pentad_?gemm_kernel
    /// Kernels of the program's own, which must outlive the context.
    const gemm_kernel<float>* sgemm_kernel = nullptr;
    const gemm_kernel<double>* dgemm_kernel = nullptr;
    const gemm_kernel<std::complex<float>>* cgemm_kernel = nullptr;
    const gemm_kernel<std::complex<double>>* zgemm_kernel = nullptr;
    pentad::status* status = nullptr;  ///< receives an error in place of an exception
    pentad::accuracy accuracy = accuracy::inherited;
    detail::reserved_after_one reserved = {};
};

/// A config, providers and an executor. It is immutable and cheap to copy, and threads may share it.
class context {
public:
    /// The default context, which follows the environment.
    context() = default;
    PENTAD_API explicit context(const context_options& wanted);

private:
    friend struct detail::access;
    std::shared_ptr<const detail::context_state> state_;
};

/// The last argument of every operation.
struct PENTAD_ABI_TAG options {
    int max_threads = 0;                       ///< zero for no limit beyond num_threads()
    const pentad::context* context = nullptr;  ///< null for the default context
    pentad::status* status = nullptr;          ///< receives an error in place of an exception
    pentad::accuracy accuracy = accuracy::inherited;
    detail::reserved_after_one reserved = {};
};

/// The most threads that a call uses, unless its context has an executor.
PENTAD_API int num_threads() noexcept;

/// For the whole process. Zero or less restores the default.
PENTAD_API void set_num_threads(int threads) noexcept;

/// The library's version, as "major.minor.patch".
PENTAD_API const char* version() noexcept;

}  // namespace pentad
