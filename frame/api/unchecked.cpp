#include "frame/api/unchecked.hpp"

#include "frame/api/serve.hpp"
#include "frame/api/serve_factor.hpp"
#include "frame/api/serve_vectors.hpp"
#include "frame/providers/requests.hpp"
#include "frame/runtime/settings.hpp"
#include "frame/vectors/at_once.hpp"

namespace pentad::detail::unchecked {
namespace {

template <class T>
[[gnu::noinline]] void describe_and_serve(const product<T>& p, const config* tuning) noexcept {
    if constexpr (blas_element<T>) {
        if (tuning != nullptr && try_thin(p, *tuning)) return;
    }
    serve(problem_of(p), default_settings(), caller::blas);
}

/// Opens the overlay's short cut, if nothing needs to see its calls.
call_settings settings_for_vectors() noexcept {
    const call_settings settings = default_settings();
    if (plain_vectors.load(std::memory_order_relaxed) == nullptr && !settings.logs &&
        current_settings().overlay != overlay_scope::level3)
        plain_vectors.store(settings.tuning->vectors, std::memory_order_release);
    return settings;
}

}  // namespace

constinit std::atomic<const vector_set*> plain_vectors = nullptr;

template <class T>
void gemm(const product<T>& p) noexcept {
    const config* tuning = plain_default.load(std::memory_order_acquire);
    if (tuning == nullptr || !try_tiny(p, *tuning)) describe_and_serve(p, tuning);
}

template <class T>
void gemm_batch(const product<T>& shape, const batch& items) noexcept {
    problem p = problem_of(shape);
    p.items = &items;
    serve(p, default_settings(), caller::blas);
}

template <class T>
void perform(const request<T>& r) noexcept {
    const config* tuning = plain_default.load(std::memory_order_acquire);
    const problem p = problem_of(r);
    if (tuning == nullptr || !try_tiny(p, *tuning)) serve(p, default_settings(), caller::blas);
}

template <class T>
vector_result<T> perform(const vector_call<T>& call) noexcept {
    return serve(call, settings_for_vectors());
}

template <class T>
void perform(const matrix_call<T>& call) noexcept {
    const vector_set* kernels = plain_vectors.load(std::memory_order_acquire);
    if (kernels == nullptr || !try_at_once(kernels->of<T>(), call)) serve(call, settings_for_vectors());
}

template <class T>
index_t perform(const factor_call<T>& call) noexcept {
    return serve(call, default_settings());
}

void offset_gemm(const offset_product& x) noexcept {
    problem p = problem_of(x.shape);
    p.a.zero_point = -x.a_offset;
    p.b.zero_point = -x.b_offset;
    p.b.is_unsigned = true;
    p.alpha = x.alpha;
    p.beta = x.beta;
    const epilogue adds_offsets = {.offsets = x.offsets};
    const bool is_one_offset = x.offsets.rs == 0 && x.offsets.cs == 0;
    if (p.c.empty() || (p.stores_sums() && is_one_offset && *x.offsets.data == 0)) {
        p.alpha = std::int32_t{1};
        p.beta = std::int32_t{p.beta.is_one ? 1 : 0};
    } else {
        p.after = &adds_offsets;
    }
    serve(p, default_settings(), caller::blas);
}

#define PENTAD_INSTANTIATE(T)                                           \
    template void gemm(const product<T>&) noexcept;                     \
    template void gemm_batch(const product<T>&, const batch&) noexcept; \
    template void perform(const request<T>&) noexcept;                  \
    template vector_result<T> perform(const vector_call<T>&) noexcept;  \
    template index_t perform(const factor_call<T>&) noexcept;           \
    template void perform(const matrix_call<T>&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)
template void gemm(const product<bfloat16>&) noexcept;
template void gemm(const product<float16>&) noexcept;

}  // namespace pentad::detail::unchecked
