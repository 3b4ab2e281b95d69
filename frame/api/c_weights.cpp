// The C entry to weights and linear layers.
#include <cstring>

#include <pentad/executor.hpp>

#include "frame/api/serve_weights.hpp"

struct pentad_weights {
    std::shared_ptr<const pentad::detail::packed_weights> packed;
};

namespace {

using namespace pentad;
using namespace pentad::detail;

static_assert(activation{PENTAD_RELU} == activation::relu && activation{PENTAD_GELU} == activation::gelu &&
              activation{PENTAD_SILU} == activation::silu);

template <class Body>
int status_of(const Body& body) {
    try {
        body();
        return PENTAD_OK;
    } catch (const refusal_for_c& refused) {
        return refused.number();
    } catch (const std::bad_alloc&) {
        return PENTAD_OUT_OF_MEMORY;
    }
}

/// A program that was built for a later version may run on this one, if it uses nothing that is new.
template <class Struct>
bool is_readable(const Struct& given) {
    constexpr std::size_t most_bytes = 4096;
    const auto* const bytes = reinterpret_cast<const unsigned char*>(&given);
    return given.size >= sizeof given && given.size <= most_bytes &&
           std::all_of(bytes + sizeof given, bytes + given.size,
                       [](unsigned char byte) { return byte == 0; });
}

class callers_threads final : public executor {
public:
    explicit callers_threads(const pentad_linear_options& given) : given_(given) {}

    int concurrency() const noexcept override { return given_.max_threads; }
    void run(int threads, job work) override {
        given_.run_threads(
            given_.threads_state, threads, [](void* each) { (*static_cast<const job*>(each))(); }, &work);
    }

private:
    const pentad_linear_options& given_;
};

pentad_status first_fault_in(const pentad_linear_options& given) {
    if (!is_readable(given)) return PENTAD_INVALID_STRUCT_SIZE;
    if (given.output_format != PENTAD_F32 && given.output_format != PENTAD_F16 &&
        given.output_format != PENTAD_BF16)
        return PENTAD_INVALID_OUTPUT_FORMAT;
    if (given.max_threads < (given.run_threads != nullptr ? 1 : 0)) return PENTAD_INVALID_MAX_THREADS;
    return given.up == nullptr && given.up_bias != nullptr ? PENTAD_INVALID_UP : PENTAD_OK;
}

}  // namespace

int pentad_weights_pack(int format, int64_t outputs, int64_t inputs, const void* data, int64_t bytes,
                        pentad_weights** out) {
    if (out == nullptr) return PENTAD_INVALID_OUT;
    return status_of([&] {
        *out = new pentad_weights{
            pack_weights(weight_format{format}, outputs, inputs, data, bytes, default_settings())};
    });
}

int pentad_weights_pack_nbits(const pentad_nbits_arrays* arrays, pentad_weights** out) {
    if (arrays == nullptr) return PENTAD_NULL_ARRAY;
    if (!is_readable(*arrays)) return PENTAD_INVALID_STRUCT_SIZE;
    if (out == nullptr) return PENTAD_INVALID_OUT;
    const pentad_nbits_arrays& a = *arrays;
    if (a.code_bytes < 0) return PENTAD_WRONG_BYTE_COUNT;
    if (a.scale_count < 0) return PENTAD_WRONG_SCALE_COUNT;
    if (a.zero_point_count < 0) return PENTAD_INVALID_ZERO_POINTS;
    if ((a.zero_points != nullptr || a.float_zero_points != nullptr) != (a.zero_point_count > 0) &&
        a.scale_count > 0)
        return PENTAD_INVALID_ZERO_POINTS;
    const auto span_of = []<class T>(const T* data, int64_t size) {
        return std::span<const T>(data, data != nullptr ? size : 0);
    };
    if ((a.codes == nullptr && a.code_bytes > 0) || (a.scales == nullptr && a.scale_count > 0))
        return PENTAD_NULL_ARRAY;
    const nbits_arrays checked = {a.outputs,
                                  a.inputs,
                                  a.bits,
                                  a.block_size,
                                  span_of(a.codes, a.code_bytes),
                                  span_of(a.scales, a.scale_count),
                                  span_of(a.zero_points, a.zero_point_count),
                                  span_of(a.float_zero_points, a.zero_point_count)};
    return status_of([&] { *out = new pentad_weights{pack_weights(checked, default_settings())}; });
}

int64_t pentad_weights_bytes(const pentad_weights* w) { return w != nullptr ? w->packed->bytes() : 0; }

void pentad_weights_free(pentad_weights* w) { delete w; }

int pentad_linear(int64_t tokens, const float* x, int64_t ldx, const pentad_weights* w, int activations,
                  float* y, int64_t ldy, const pentad_linear_options* options) {
    if (tokens < 0) return PENTAD_INVALID_TOKENS;
    if (w == nullptr) return PENTAD_INVALID_WEIGHTS;
    const packed_weights& weights = *w->packed;
    if (ldx < weights.inputs) return PENTAD_INVALID_LDX;
    if (activations != PENTAD_EXACT && activations != PENTAD_ROUNDED) return PENTAD_INVALID_ACTIVATIONS;
    if (ldy < weights.outputs) return PENTAD_INVALID_LDY;
    pentad_linear_options defaults = {};
    defaults.size = sizeof defaults;
    const pentad_linear_options& given = options != nullptr ? *options : defaults;
    if (const pentad_status fault = first_fault_in(given); fault != PENTAD_OK) return fault;

    const auto bias = [&](const float* values) {
        return epilogue_vector{values, values != nullptr ? weights.outputs : 0};
    };
    const bool clamps = given.clamps != 0;
    const bool has_steps = given.bias != nullptr || given.activation != PENTAD_NO_ACTIVATION || clamps;
    const detail::epilogue after = {.col_bias = bias(given.bias),
                                    .function = activation{given.activation},
                                    .clamps = clamps,
                                    .low = clamps ? given.low : 0,
                                    .high = clamps ? given.high : 0};
    const detail::epilogue after_up = {.col_bias = bias(given.up_bias)};
    const element_type output_type = given.output_format == PENTAD_F32   ? type_of<float>
                                     : given.output_format == PENTAD_F16 ? type_of<float16>
                                                                         : type_of<bfloat16>;
    callers_threads threads(given);
    call_settings settings = default_settings();
    settings.max_threads = given.max_threads;
    if (given.run_threads != nullptr) settings.on = &threads;
    return status_of([&] {
        check_and_serve({.x = {x, tokens, weights.inputs, ldx, 1, type_of<float>},
                         .y = {y, tokens, weights.outputs, ldy, 1, output_type},
                         .w = &weights,
                         .after = has_steps ? &after : nullptr,
                         .up = given.up != nullptr ? given.up->packed.get() : nullptr,
                         .after_up = given.up_bias != nullptr ? &after_up : nullptr,
                         .may_round = activations == PENTAD_ROUNDED},
                        settings);
    });
}
