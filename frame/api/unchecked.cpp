#include "frame/api/unchecked.hpp"

#include "frame/api/serve.hpp"
#include "frame/providers/requests.hpp"

namespace pentad::detail::unchecked {
namespace {

template <class T>
[[gnu::noinline]] void describe_and_serve(const product<T>& p) noexcept {
    serve(problem_of(p), default_settings(), caller::blas);
}

}  // namespace

template <class T>
void gemm(const product<T>& p) noexcept {
    const config* tuning = plain_default.load(std::memory_order_acquire);
    if (tuning == nullptr || !try_tiny(p, *tuning)) describe_and_serve(p);
}

template <class T>
void gemm_batch(const product<T>& shape, const batch& items) noexcept {
    problem p = problem_of(shape);
    p.items = &items;
    serve(p, default_settings(), caller::blas);
}

template <class T>
void perform(const request<T>& r) noexcept {
    serve(problem_of(r), default_settings(), caller::blas);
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
    template void perform(const request<T>&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)
template void gemm(const product<bfloat16>&) noexcept;

}  // namespace pentad::detail::unchecked
