#include "frame/weights/linear.hpp"

#include <utility>

#include "frame/loops/engine.hpp"
#include "frame/loops/job.hpp"
#include "frame/plan/sharing.hpp"
#include "frame/runtime/workspace.hpp"

namespace pentad::detail {
namespace {

index_t token_bytes(const linear_call& call) {
    return call.w->blocks() *
           (call.rounds() ? index_t{sizeof(rounded_block)} : weight_block * index_t{sizeof(float)});
}

/// Whether the five loops would give the bits of the weights' own tiles, from micropanels that they can
/// decode.
bool suits_five_loops(const method& sgemm, const exact_weight_kernels& exact) {
    return sgemm.descriptor == nullptr && sgemm.mr % exact.lanes == 0 &&
           sgemm.order == (exact.is_fused ? sum_order::fused_chain : sum_order::unfused_chain);
}

/// Takes a block of sums, with a column for each token, through the epilogue and any gate to Y.
void finish(const linear_call& call, const config& tuning, range tokens, range outputs, float* sums,
            float* up_sums, index_t ld) {
    const sum_kernels& floats = tuning.sums_of<float>();
    const any_scalar unused = 0.0F;
    const operand of_floats = {.type = type_of<float>};
    for (const auto& [steps, tile] : {std::pair{call.after, sums}, {call.after_up, up_sums}}) {
        if (steps != nullptr)
            floats.finish({*steps,
                           {tile, ld, 1},
                           tokens.size(),
                           outputs.size(),
                           tokens.first,
                           outputs.first,
                           of_floats,
                           unused,
                           unused,
                           floats.finish});
    }
    const operand to = {call.y.at(tokens.first, outputs.first),
                        outputs.size(),
                        tokens.size(),
                        call.y.cs,
                        call.y.rs,
                        call.y.type};
    call.w->kernels.exact->deliver(to, sums, up_sums, ld);
}

// ---- The weights' own tiles ----

/// Null for an exact call.
const weight_set* rounded_kernels(const linear_call& call, index_t tokens, const config& tuning) {
    const weight_set& own = call.w->kernels;
    if (!call.rounds()) return nullptr;
    const bool suits = own.without_unit == nullptr ||
                       (tokens >= tuning.planner.matrix_unit_min_tokens && tuning.permits(own.needs));
    return suits ? &own : own.without_unit;
}

void multiply_strip(const packed_weights& w, const weight_set* rounded, weight_tile tile, range outputs,
                    index_t kc, const config& tuning) {
    const auto layout = static_cast<std::size_t>(w.layout);
    tile.w = w.panels_from(outputs.first);
    tile.panels = ceil_div(outputs.size(), w.lanes());
    // With no inputs, a tile only clears its sums.
    tile.last = rounded != nullptr ? w.blocks() : std::min(kc / weight_block, w.blocks());
    (rounded != nullptr ? rounded->multiply_rounded : w.kernels.exact->multiply)[layout](tile);

    alignas(cache_line) float later_sums[strip_outputs * strip_tokens];
    float* const sums = std::exchange(tile.sums, later_sums);
    for (const range depth : blocks({tile.last, w.blocks()}, kc / weight_block)) {
        tile.first = depth.first, tile.last = depth.last;
        w.kernels.exact->multiply[layout](tile);
        tuning.sums_of<float>().fold({sums, strip_outputs, later_sums, strip_outputs, outputs.size(),
                                      tile.tokens, -tile.tokens, outputs.size(), 1, 1});
    }
}

void run_own_tiles(const linear_call& call, const plan& how, const crew& workers) {
    const packed_weights& w = *call.w;
    const index_t bytes = std::max<index_t>(token_bytes(call), 1);
    index_t at_once = even_block(
        call.tokens(),
        std::clamp<index_t>(room_in(workers.tuning, workers.tuning.caches.l2) / bytes, 8, strip_tokens), 4);
    workspace memory(at_once * bytes);
    if (memory.data() == nullptr) {
        memory = workspace::reserve();
        at_once = std::min<index_t>(at_once, workspace::reserve_bytes / bytes);
    }
    // Each thread has a few streams of weights to itself, unless that would leave others idle.
    const index_t strip =
        std::min({strip_outputs, 8 * w.lanes(), round_up(ceil_div(w.outputs, how.threads), w.lanes())});
    for (const range tokens : blocks({0, call.tokens()}, at_once)) {
        const weight_set* const rounded = rounded_kernels(call, tokens.size(), workers.tuning);
        const auto prepare = [&](range some) {
            (rounded != nullptr ? rounded->round : w.kernels.exact->prepare)(
                {call.x.as<const float>().from(tokens.first, 0), tokens.size(), w.inputs, some.first,
                 some.last, memory.data()});
        };
        tokens.size() < 8 || w.inputs == 0 ? prepare({0, w.blocks()})
                                           : workers.for_each_share(w.blocks(), 4, prepare);
        workers.for_each(ceil_div(w.outputs, strip), [&](index_t task) {
            const range outputs = range{0, w.outputs}.block(task, strip);
            alignas(cache_line) float sums[2][strip_outputs * strip_tokens];
            weight_tile tile = {.w = {},
                                .panels = 0,
                                .first = 0,
                                .last = 0,
                                .prepared = memory.data(),
                                .tokens = tokens.size(),
                                .sums = sums[0]};
            multiply_strip(w, rounded, tile, outputs, how.blocks.kc, workers.tuning);
            tile.sums = sums[1];
            if (call.up != nullptr)
                multiply_strip(*call.up, rounded, tile, outputs, how.blocks.kc, workers.tuning);
            finish(call, workers.tuning, tokens, outputs, sums[0], call.up != nullptr ? sums[1] : nullptr,
                   strip_outputs);
        });
    }
}

// ---- The five loops, with a packer that decodes ----

struct decoded_operand : prepacked {
    const packed_weights* w;
    index_t first_output;

    static void decode_panels(const prepacked& operand, std::byte* to, range rows, range depth) {
        const auto& self = static_cast<const decoded_operand&>(operand);
        const packed_weights& w = *self.w;
        for (const range micropanel : blocks(rows, self.width)) {
            for (index_t i = 0; i < self.width; i += w.lanes()) {
                w.kernels.exact->decode[static_cast<std::size_t>(w.layout)](
                    w.panels_from(std::min(self.first_output + micropanel.first + i, w.outputs - 1)),
                    depth.first, depth.size(), reinterpret_cast<float*>(to) + i, self.width);
            }
            to += round_up(self.width * depth.size() * index_t{sizeof(float)}, cache_line);
        }
    }
};

/// Returns false, with nothing done, if there is no memory for the sums.
bool run_five_loops(const linear_call& call, const plan& how, resources r, executor* threads) {
    const index_t ld = padded_stride<float>(how.task_m);
    const index_t size = ld * how.task_n;
    const workspace memory((call.up != nullptr ? 2 : 1) * size * sizeof(float));
    auto* const sums = reinterpret_cast<float*>(memory.data());
    if (sums == nullptr) return false;
    r.forced.route = path::packed;
    const crew workers(*r.tuning, how, threads);
    const auto multiply = [&](const packed_weights& w, range tokens, range outputs, float* to) {
        const decoded_operand weights = {{.extent = outputs.size(),
                                          .k = w.inputs,
                                          .kc = how.blocks.kc,
                                          .width = how.by->mr,
                                          .decode = decoded_operand::decode_panels},
                                         &w,
                                         outputs.first};
        problem p = problem_of<float>({outputs.size(),
                                       tokens.size(),
                                       w.inputs,
                                       {nullptr, 1, outputs.size()},
                                       call.x.as<const float>().from(tokens.first, 0).transposed(),
                                       {to, 1, ld},
                                       1,
                                       0});
        p.a.packed = &weights, p.a.was_prepacked = true;
        plan_and_execute(p, r, threads);
    };
    for (const range tokens : blocks({0, call.tokens()}, how.task_n)) {
        for (const range outputs : blocks({0, call.w->outputs}, how.task_m)) {
            multiply(*call.w, tokens, outputs, sums);
            if (call.up != nullptr) multiply(*call.up, tokens, outputs, sums + size);
            workers.for_each(tokens.size(), [&](index_t j) {
                finish(call, *r.tuning, tokens.block(j, 1), outputs, sums + j * ld,
                       call.up != nullptr ? sums + size + j * ld : nullptr, ld);
            });
        }
    }
    return true;
}

}  // namespace

index_t cycles_of(const linear_call& call, const config& tuning) noexcept {
    const packed_weights& w = *call.w;
    const index_t multiplying =
        capped(call.tokens()) * capped(w.outputs) * capped(w.inputs) / ((call.rounds() ? 4 : 2) * w.lanes());
    return std::max(multiplying, w.bytes() * tuning.planner.fetch_halves / cache_line) *
           (call.up != nullptr ? 2 : 1);
}

plan plan_linear(const linear_call& call, const resources& r) noexcept {
    const thresholds& t = r.tuning->planner;
    const tuned_method& sgemm = r.tuning->first<float>();
    const index_t cycles = cycles_of(call, *r.tuning);
    plan how = {.by = sgemm.by,
                .route = path::weights,
                .brief = is_brief(cycles, r),
                .threads = threads_for(cycles, r),
                .cycles = cycles};
    // Two micropanels of this length fit the static reserve.
    how.blocks.kc = std::clamp<index_t>(sgemm.blocks.kc / weight_block * weight_block, weight_block, 1024);
    if (call.rounds() || call.tokens() < t.decoding_min_tokens || call.w->inputs == 0 ||
        !suits_five_loops(*sgemm.by, *call.w->kernels.exact))
        return how;
    // Each block of sums packs its tokens again, and decodes its weights again. At this size neither costs
    // 1%.
    how.route = path::packed;
    how.task_m = even_block(call.w->outputs, 2048 * index_t{how.threads}, sgemm.by->mr);
    how.task_n = even_block(call.tokens(), 512, sgemm.by->nr);
    return how;
}

void execute(const linear_call& call, const plan& how, const resources& r, executor* threads) noexcept {
    if (call.y.empty() || (how.route == path::packed && run_five_loops(call, how, r, threads))) return;
    run_own_tiles(call, how, {*r.tuning, how, threads});
}

}  // namespace pentad::detail
