#include "frame/api/serve_weights.hpp"

#include "frame/api/call_log.hpp"
#include "frame/plan/sharing.hpp"

namespace pentad::detail {
namespace {

void require(bool holds, pentad_status number, std::initializer_list<text_piece> message,
             errc code = errc::invalid_argument) {
    if (!holds) blaming(number, [&] { fail(code, message); });
}

void check_extents(index_t outputs, index_t inputs) {
    constexpr index_t most_outputs = INT32_MAX;
    require(outputs >= 0 && outputs <= most_outputs, PENTAD_INVALID_OUTPUTS,
            {"outputs is ", outputs, ", which is not from 0 to ", most_outputs});
    require(inputs >= 0 && inputs <= most_weight_inputs, PENTAD_INVALID_INPUTS,
            {"inputs is ", inputs, ", which is not from 0 to ", most_weight_inputs});
}

void check_array(const char* name, const void* data, index_t size, index_t wanted, pentad_status number) {
    require(size == wanted, number,
            {"the size of ", name, " is ", size, ", but the shape and the format need ", wanted},
            errc::shape_mismatch);
    require(data != nullptr || size == 0, PENTAD_NULL_ARRAY, {name, " is null"});
}

resources resources_for(index_t cycles, const call_settings& settings) {
    return resources_of(cycles < 2 * settings.tuning->planner.cycles_per_thread, settings);
}

std::shared_ptr<const packed_weights> pack_checked(const weight_source& source,
                                                   const call_settings& settings) {
    const index_t cycles = source.outputs * source.inputs;
    const resources r = resources_for(cycles, settings);
    const plan how = {.brief = is_brief(cycles, r), .threads = threads_for(cycles, r)};
    return std::make_shared<const packed_weights>(source, *r.tuning->weights,
                                                  crew(*r.tuning, how, settings.on));
}

void check(const linear_call& call) {
    require(call.w != nullptr, PENTAD_INVALID_WEIGHTS, {"w is empty: it was moved from, or never made"});
    const packed_weights& w = *call.w;
    blaming(PENTAD_INVALID_X, [&] {
        check_extents("x", call.x);
        check_equal("x", ".cols", call.x.cols, "w", ".inputs", w.inputs);
        if (!call.y.empty()) check_address("x", call.x);
    });
    blaming(PENTAD_INVALID_Y, [&] {
        check_extents("y", call.y);
        check_equal("y", ".rows", call.y.rows, "x", ".rows", call.x.rows);
        check_equal("y", ".cols", call.y.cols, "w", ".outputs", w.outputs);
        check_output("y", call.y);
        check_address("y", call.y);
        if (!call.y.empty() && !call.x.empty()) check_apart("y", call.y, "x", call.x);
    });
    if (call.up != nullptr) {
        blaming(PENTAD_INVALID_UP, [&] {
            check_equal("up", ".outputs", call.up->outputs, "w", ".outputs", w.outputs);
            check_equal("up", ".inputs", call.up->inputs, "w", ".inputs", w.inputs);
        });
        require(&call.up->kernels == &w.kernels, PENTAD_INVALID_UP,
                {"up was packed for ", call.up->kernels.name, " but w for ", w.kernels.name},
                errc::wrong_config);
    }
    blaming(PENTAD_INVALID_EPILOGUE, [&] {
        for (const epilogue* steps : {call.after, call.after_up}) {
            if (steps != nullptr)
                check_steps({operation::gemm, type_of<float>, {}, {}, call.y, 0.0F, 0.0F, steps});
        }
    });
}

}  // namespace

std::shared_ptr<const packed_weights> pack_weights(weight_format format, index_t outputs, index_t inputs,
                                                   const void* data, index_t bytes,
                                                   const call_settings& settings) {
    const auto known = std::ranges::find(gguf_formats(), format, &gguf_format::number);
    require(known != gguf_formats().end(), PENTAD_UNKNOWN_FORMAT,
            {"format is ", static_cast<int>(format), ", which is not a GGUF type that Pentad takes"});
    check_extents(outputs, inputs);
    require(inputs % known->elements == 0, PENTAD_RAGGED_BLOCK,
            {"inputs is ", inputs, ", which is no multiple of the ", known->elements, " in a block of ",
             known->name});
    check_array("data", data, bytes, outputs * (inputs / known->elements) * known->bytes,
                PENTAD_WRONG_BYTE_COUNT);
    return pack_checked(source_of(*known, outputs, inputs, data), settings);
}

std::shared_ptr<const packed_weights> pack_weights(const nbits_arrays& arrays,
                                                   const call_settings& settings) {
    const int size = arrays.block_size;
    require(arrays.bits == 4 || arrays.bits == 8, PENTAD_INVALID_BITS,
            {"bits is ", arrays.bits, ", which is neither 4 nor 8"});
    require(size >= 16 && size <= 256 && (size & (size - 1)) == 0, PENTAD_INVALID_BLOCK_SIZE,
            {"block_size is ", size, ", which is not 16, 32, 64, 128 or 256"});
    check_extents(arrays.outputs, arrays.inputs);
    const index_t blocks = ceil_div(arrays.inputs, size);
    const auto check_span = [&](const char* name, auto values, index_t in_row, pentad_status number) {
        check_array(name, values.data(), std::ssize(values), arrays.outputs * in_row, number);
    };
    check_span("codes", arrays.codes, blocks * size * arrays.bits / 8, PENTAD_WRONG_BYTE_COUNT);
    check_span("scales", arrays.scales, blocks, PENTAD_WRONG_SCALE_COUNT);
    require(arrays.zero_points.empty() || arrays.float_zero_points.empty(), PENTAD_INVALID_ZERO_POINTS,
            {"zero_points and float_zero_points are both given"});
    if (!arrays.zero_points.empty())
        check_span("zero_points", arrays.zero_points, ceil_div(blocks * arrays.bits, 8),
                   PENTAD_INVALID_ZERO_POINTS);
    if (!arrays.float_zero_points.empty())
        check_span("float_zero_points", arrays.float_zero_points, blocks, PENTAD_INVALID_ZERO_POINTS);
    return pack_checked(source_of(arrays), settings);
}

void check_and_serve(const linear_call& call, const call_settings& settings) {
    check(call);
    const index_t start = settings.logs ? nanoseconds_now() : 0;
    const resources r = resources_for(cycles_of(call, *settings.tuning), settings);
    const plan how = plan_linear(call, r);
    execute(call, how, r, settings.on);
    if (!settings.logs) [[likely]]
        return;
    // As the product of floats that it stands for.
    const logged_call form = {{"sgemm"},
                              {"TN"},
                              call.w->outputs * (call.up != nullptr ? 2 : 1),
                              call.tokens(),
                              call.w->inputs,
                              " rounded=",
                              call.rounds() ? 1 : 0};
    write_log(form, plan{.route = path::weights, .threads = how.threads}, nanoseconds_now() - start);
}

}  // namespace pentad::detail
