// Linear layers on each format of weights, exact and rounded, beside sgemm with floats.
#include <pentad/pentad.hpp>

#include "bench/random.hpp"
#include "bench/studies/studies.hpp"
#include "bench/text.hpp"
#include "frame/weights/sources.hpp"

namespace pentad::bench {
namespace {

constexpr index_t order = 4096;

struct layer_case {
    const detail::gguf_format& format;
    index_t tokens;
};

/// No byte of these makes a scale that is huge, tiny or NaN. The speed does not depend on the codes.
std::vector<std::byte> tame_bytes(const detail::gguf_format& format) {
    const bool has_exponents = format.number == weight_format::mxfp4;
    std::vector<std::byte> bytes(order * order / format.elements * format.bytes);
    random_numbers random(1);
    for (std::byte& each : bytes)
        each = static_cast<std::byte>((has_exponents ? 0x70 : 0x30) + random.below(16));
    return bytes;
}

/// Several layers, each with weights of its own, so that they come from memory as those of a model do.
job make_job(const layer_case& wanted, std::optional<activations> accuracy) {
    struct model {
        std::vector<weights> packed;
        std::vector<std::vector<float>> plain;
        std::vector<float> x, y;
    };
    const auto made = std::make_shared<model>();
    const index_t layer_bytes =
        accuracy ? order * order / wanted.format.elements * wanted.format.bytes : order * order * 4;
    const index_t layers = 1 + (index_t{256} << 20U) / layer_bytes / wanted.tokens;
    const std::vector<std::byte> bytes = tame_bytes(wanted.format);
    for (index_t i = 0; i < layers; ++i) {
        if (accuracy) made->packed.emplace_back(wanted.format.number, order, order, bytes);
        else made->plain.emplace_back(order * order, 0.5F);
    }
    random_numbers random(2);
    made->x = made->y = std::vector<float>(wanted.tokens * order);
    for (float& each : made->x) each = static_cast<float>(random.signed_unit());
    const auto x = row_major(made->x.data(), wanted.tokens, order);
    const auto y = row_major(made->y.data(), wanted.tokens, order);
    return {.call =
                [=, &all = *made] {
                    for (const weights& w : all.packed)
                        linear(x, w, y, accuracy.value_or(activations::exact));
                    for (const std::vector<float>& w : all.plain)
                        gemm(1, x, transposed(row_major(w.data(), order, order)), 0, y);
                },
            .data = made,
            .flops = 2.0 * order * order * static_cast<double>(wanted.tokens * layers)};
}

}  // namespace

void study_weights(table& results, const study_options& wanted) {
    std::vector<layer_case> cases;
    for (const index_t tokens : {1, 8, 256}) {
        for (const detail::gguf_format& format : detail::gguf_formats()) {
            cases.push_back({format, tokens});
            results.rows.push_back({join(format.name, ", ", tokens, tokens == 1 ? " token" : " tokens")});
        }
    }
    const auto with = [&](std::optional<activations> accuracy) {
        return [&cases, accuracy]() -> job_maker {
            return [&cases, accuracy](std::size_t row) { return make_job(cases[row], accuracy); };
        };
    };
    race(results,
         {{{"rounded"}, with(activations::rounded)},
          {{"exact", false}, with(activations::exact)},
          {{"sgemm"}, with({})}},
         wanted.how);
}

}  // namespace pentad::bench
