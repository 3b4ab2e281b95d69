// Linear layers: float activations against weights that stay as small as they were shipped.
#pragma once

#include <pentad/context.hpp>
#include <pentad/operands.hpp>
#include <pentad/weight_formats.hpp>

namespace pentad {
namespace detail {
class packed_weights;
}  // namespace detail

/// A matrix with a row for each output. It owns its memory and is immutable: copies and threads share it, and
/// the source may be freed. After an error that went to a `status`, it is empty and `linear` refuses it.
class weights {
public:
    weights() = default;
    /// `data` is a tensor as GGUF stores it, at any address.
    PENTAD_API weights(weight_format format, index_t outputs, index_t inputs, std::span<const std::byte> data,
                       const options& how = {});
    PENTAD_API explicit weights(const nbits_arrays& arrays, const options& how = {});

    PENTAD_API index_t outputs() const noexcept;
    PENTAD_API index_t inputs() const noexcept;
    /// The memory that it takes.
    PENTAD_API index_t bytes() const noexcept;

private:
    friend struct detail::access;
    std::shared_ptr<const detail::packed_weights> state_;
};

/// What `linear` may do to its activations.
enum class activations {
    exact,    ///< nothing
    rounded,  ///< round each 32 inputs of a token to 8 bits, if the weights are quantised
};

/// Stands in for the weights: Y = steps(X W') * (X Up' + up_bias), element by element. Nothing is copied.
struct gated {
    const weights& w;
    const weights& up;
    std::span<const float> up_bias = {};
    detail::reserved reserved = {};
};

namespace detail {

template <class Y>
concept linear_output = is_one_of<typename Y::value_type, float, bfloat16, float16>;

template <class T>
PENTAD_API void perform_linear(const matrix_view<const float>& x, const weights& w, const weights* up,
                               std::span<const float> up_bias, const output<T>& y, activations mode,
                               const options& how);

}  // namespace detail

/// Y = X W', where X and Y have a row for each token. Y is a matrix_view or a fused_view, of float, bfloat16
/// or float16.
template <detail::linear_output Y>
void linear(const matrix_view<const float>& x, const weights& w, const Y& y,
            activations mode = activations::exact, const options& how = {}) {
    detail::perform_linear(x, w, nullptr, {}, detail::as_output(y), mode, how);
}

template <detail::linear_output Y>
void linear(const matrix_view<const float>& x, const gated& pair, const Y& y,
            activations mode = activations::exact, const options& how = {}) {
    detail::perform_linear(x, pair.w, &pair.up, pair.up_bias, detail::as_output(y), mode, how);
}

}  // namespace pentad
