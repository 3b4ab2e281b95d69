// The C++ entry to weights and linear layers.
#include <pentad/weights.hpp>

#include "frame/api/product_call.hpp"
#include "frame/api/serve_weights.hpp"

namespace pentad {

weights::weights(weight_format format, index_t outputs, index_t inputs, std::span<const std::byte> data,
                 const options& how)
    : state_(detail::reporting_to(how.status, [&] {
          return detail::pack_weights(format, outputs, inputs, data.data(), std::ssize(data),
                                      detail::settings_of(how));
      })) {}

weights::weights(const nbits_arrays& arrays, const options& how)
    : state_(detail::reporting_to(how.status,
                                  [&] { return detail::pack_weights(arrays, detail::settings_of(how)); })) {}

index_t weights::outputs() const noexcept { return state_ ? state_->outputs : 0; }
index_t weights::inputs() const noexcept { return state_ ? state_->inputs : 0; }
index_t weights::bytes() const noexcept { return state_ ? state_->bytes() : 0; }

namespace detail {

template <class T>
void perform_linear(const matrix_view<const float>& x, const weights& w, const weights* up,
                    std::span<const float> up_bias, const output<T>& y, activations mode,
                    const options& how) {
    reporting_to(how.status, [&] {
        if (mode != activations::exact && mode != activations::rounded)
            fail(errc::invalid_argument,
                 {"activations is ", static_cast<int>(mode), ", which is neither exact nor rounded"});
        if (up != nullptr && access::state_of(*up) == nullptr)
            fail(errc::invalid_argument, {"up is empty: it was moved from, or never made"});
        if (!up_bias.empty())
            check_equal("up_bias", ".size", std::ssize(up_bias), "up", ".outputs", up->outputs());
        const guarded_epilogue<float> after(y.steps);
        const epilogue after_up = {.col_bias = {up_bias.data(), std::ssize(up_bias)}};
        check_and_serve({.x = operand_of(x, false),
                         .y = operand_of(y.view, false),
                         .w = access::state_of(w),
                         .after = after.get(),
                         .up = up != nullptr ? access::state_of(*up) : nullptr,
                         .after_up = up_bias.empty() ? nullptr : &after_up,
                         .may_round = mode == activations::rounded},
                        settings_of(how));
        after.rethrow();
    });
}

#define PENTAD_INSTANTIATE(T)                                                                     \
    template void perform_linear(const matrix_view<const float>&, const weights&, const weights*, \
                                 std::span<const float>, const output<T>&, activations, const options&);
PENTAD_INSTANTIATE(float)
PENTAD_INSTANTIATE(bfloat16)
PENTAD_INSTANTIATE(float16)

}  // namespace detail
}  // namespace pentad
