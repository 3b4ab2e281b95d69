#include "config/config_text.hpp"

#include <array>

#include "config/registry.hpp"
#include "config/text.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad::detail {
namespace {

struct named_blocksize {
    std::string_view name;
    index_t blocksizes::* value;
};

constexpr std::array<named_blocksize, 3> fields{
    {{"mc", &blocksizes::mc}, {"kc", &blocksizes::kc}, {"nc", &blocksizes::nc}}};

// These keep the planner's arithmetic from overflowing.
constexpr index_t factor = 256;
constexpr index_t count = index_t{1} << 19U;
constexpr index_t any = 2'000'000'000;
constexpr index_t whole = 1000;
// These keep the smallest blocks within the static reserve.
constexpr index_t reserved_run_bytes = 16384;
constexpr index_t reserved_triangle = 192;

constexpr named_threshold every_threshold[] = {
    {"packed_line_cycles", &thresholds::packed_line_cycles, 0, factor},
    {"store_bound_max_k", &thresholds::store_bound_max_k, 0, count},
    {"load_bound_max_cols", &thresholds::load_bound_max_cols, 0, count},
    {"one_vector_max_k", &thresholds::one_vector_max_k, 0, count},
    {"tiny_extent", &thresholds::tiny_extent, 0, tiny_copy_depth},
    {"repays_planning", &thresholds::repays_planning, 0, count},
    {"dot_single_min_k", &thresholds::dot_single_min_k, 0, count},
    {"dot_thin_min_vectors", &thresholds::dot_thin_min_vectors, 0, count},
    {"dot_small_min_vectors", &thresholds::dot_small_min_vectors, 0, count},
    {"dot_narrow_min_vectors", &thresholds::dot_narrow_min_vectors, 0, count},
    {"dot_triangle_vectors", &thresholds::dot_triangle_vectors, 0, factor},
    {"dot_ragged_vectors", &thresholds::dot_ragged_vectors, 0, factor},
    {"dot_triangle_min_k", &thresholds::dot_triangle_min_k, 0, count},
    {"few_sums_bytes", &thresholds::few_sums_bytes, 0, factor},
    {"dot_max_fill", &thresholds::dot_max_fill, 0, whole},
    {"longest_run_bytes", &thresholds::longest_run_bytes, 1, reserved_run_bytes},
    {"thin_panels", &thresholds::thin_panels, 0, count},
    {"very_thin_panels", &thresholds::very_thin_panels, 0, count},
    {"row_panel_k", &thresholds::row_panel_k, tiny_copy_depth, count},
    {"tall_direct_max_cols", &thresholds::tall_direct_max_cols, 0, count},
    {"stream_max_cols", &thresholds::stream_max_cols, 1, max_tile_extent},
    {"slender", &thresholds::slender, 1, factor},
    {"triangle_block", &thresholds::triangle_block, 1, reserved_triangle},
    {"thin_triangle_block", &thresholds::thin_triangle_block, 1, reserved_triangle},
    {"packed_trmm_min_order", &thresholds::packed_trmm_min_order, 0, any},
    {"packed_trmm_min_sides", &thresholds::packed_trmm_min_sides, 0, any},
    {"undivided_order", &thresholds::undivided_order, 0, count},
    {"panel_share", &thresholds::panel_share, 1, factor},
    {"narrowest_panel", &thresholds::narrowest_panel, 1, count},
    {"widest_panel", &thresholds::widest_panel, 1, count},
    {"qr_panel_share", &thresholds::qr_panel_share, 1, factor},
    {"narrowest_qr_panel", &thresholds::narrowest_qr_panel, 1, count},
    {"lu_leaf_cols", &thresholds::lu_leaf_cols, 1, widest_lu_panel},
    {"qr_leaf_cols", &thresholds::qr_leaf_cols, 1, factor},
    {"unblocked_qr_bytes", &thresholds::unblocked_qr_bytes, 0, any},
    {"normwise_min_extent", &thresholds::normwise_min_extent, 2, any},
    {"least_normwise_gain", &thresholds::least_normwise_gain, 0, whole},
    {"normwise_half_cols", &thresholds::normwise_half_cols, 1, any},
    {"spare_adders", &thresholds::spare_adders, 0, 1},
    {"term_kc_multiple", &thresholds::term_kc_multiple, 1, 4},
    {"term_tile_cycles", &thresholds::term_tile_cycles, 0, factor},
    {"surveyed_line_cycles", &thresholds::surveyed_line_cycles, 0, factor},
    {"summed_line_cycles", &thresholds::summed_line_cycles, 0, factor},
    {"target_line_cycles", &thresholds::target_line_cycles, 0, factor},
    {"plain_copy_halves", &thresholds::plain_copy_halves, 0, factor},
    {"transposing_copy_halves", &thresholds::transposing_copy_halves, 0, factor},
    {"fetch_halves", &thresholds::fetch_halves, 0, factor},
    {"tiny_call_cycles", &thresholds::tiny_call_cycles, 0, count},
    {"pivot_columns", &thresholds::pivot_columns, 0, factor},
    {"streamed_bytes_per_cycle", &thresholds::streamed_bytes_per_cycle, 1, factor},
    {"unplanned_extent", &thresholds::unplanned_extent, 0, count},
    {"unplanned_fmas", &thresholds::unplanned_fmas, 0, any},
    {"direct_max_panels", &thresholds::direct_max_panels, 0, count},
    {"direct_max_cols", &thresholds::direct_max_cols, 0, count},
    {"short_k_direct_max_cols", &thresholds::short_k_direct_max_cols, 0, count},
    {"descending_max_k", &thresholds::descending_max_k, 0, count},
    {"descending_few_cols", &thresholds::descending_few_cols, 0, count},
    {"thin_min_k", &thresholds::thin_min_k, 0, count},
    {"matrix_unit_min_tokens", &thresholds::matrix_unit_min_tokens, 0, any},
    {"decoding_min_tokens", &thresholds::decoding_min_tokens, 0, any},
    {"copy_a_min_cols", &thresholds::copy_a_min_cols, 0, count},
    {"align_a_min_cols", &thresholds::align_a_min_cols, 0, count},
    {"copy_b_min_panels", &thresholds::copy_b_min_panels, 0, count},
    {"mapped_pages", &thresholds::mapped_pages, 0, count},
    {"prefetch_c_min_k", &thresholds::prefetch_c_min_k, 0, count},
    {"unaided_run_bytes", &thresholds::unaided_run_bytes, 0, count},
    {"columns_from_memory", &thresholds::columns_from_memory, 1, max_stream_columns / 2},
    {"columns_from_l3", &thresholds::columns_from_l3, 1, max_stream_columns / 2},
    {"resident_share", &thresholds::resident_share, 1, whole},
    {"side_buffer_share", &thresholds::side_buffer_share, 1, whole},
    {"streaming_block_share", &thresholds::streaming_block_share, 1, whole},
    {"nearby_share", &thresholds::nearby_share, 1, count},
    {"packed_stage_share", &thresholds::packed_stage_share, 1, count},
    {"unshared_macs", &thresholds::unshared_macs, 0, count},
    {"unshared_factor_cycles", &thresholds::unshared_factor_cycles, 0, any},
    {"cycles_per_thread", &thresholds::cycles_per_thread, 1, any},
    {"cycles_per_delay", &thresholds::cycles_per_delay, 0, count},
    {"line_cost_per_delay", &thresholds::line_cost_per_delay, 0, count},
    {"wake_cycles", &thresholds::wake_cycles, 0, any},
    {"cycles_per_task", &thresholds::cycles_per_task, 1, any},
    {"cycles_per_cheap_task", &thresholds::cycles_per_cheap_task, 1, any},
    {"tasks_per_thread", &thresholds::tasks_per_thread, 2, factor},
    {"row_cost_in_place", &thresholds::row_cost_in_place, 0, count},
    {"copied_row_cost", &thresholds::copied_row_cost, 0, count},
    {"column_cost_in_place", &thresholds::column_cost_in_place, 0, count},
    {"shared_line_cost", &thresholds::shared_line_cost, 0, count},
    {"traded_line_cycles", &thresholds::traded_line_cycles, 0, factor},
    {"cut_column_cost", &thresholds::cut_column_cost, 0, count},
    {"short_k", &thresholds::short_k, 0, count},
    {"depth_split_ratio", &thresholds::depth_split_ratio, 1, factor},
    {"folded_sum_cost", &thresholds::folded_sum_cost, 0, factor},
    {"shared_b_min_cols", &thresholds::shared_b_min_cols, 0, count},
    {"shared_b_min_panels", &thresholds::shared_b_min_panels, 1, factor},
    {"ample_panels", &thresholds::ample_panels, 0, count},
};
static_assert(std::size(every_threshold) * sizeof(index_t) == sizeof(thresholds),
              "each threshold needs a name");

/// Reads items such as "name=value", with commas, semicolons or blanks between them.
class item_reader {
public:
    item_reader(std::string_view text, std::string_view example) : rest_(text), example_(example) {}

    bool has_more() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n,;"), rest_.size()));
        return !rest_.empty();
    }

    std::string_view word() {
        const std::string_view found = rest_.substr(0, rest_.find_first_of(" \t\r\n,;:="));
        rest_ = trimmed(rest_.substr(found.size()));
        return found;
    }

    bool is_at(char sign) const { return rest_.starts_with(sign); }

    void expect(char sign) {
        if (!is_at(sign)) reject(std::string{'"', sign, '"'}, rest_);
        rest_ = trimmed(rest_.substr(1));
    }

    template <class Table, class Name>
    const auto& look_up(const Table& table, Name name, std::string_view found,
                        std::string_view expected) const {
        for (const auto& entry : table) {
            if (equals_ignoring_case(entry.*name, found)) return entry;
        }
        reject(expected, found);
    }

    [[noreturn]] void reject(std::string_view expected, std::string_view found) const {
        throw config_error(config_error::cause::invalid_value,
                           "expected " + std::string(expected) + " but found " +
                               (found.empty() ? "nothing" : "\"" + std::string(found) + "\"") + "; " +
                               std::string(example_));
    }

private:
    std::string_view rest_, example_;
};

}  // namespace

config with_blocksizes(config base, std::string_view text) {
    const input_type* input = nullptr;
    for (item_reader items(text, "blocksizes look like \"d:mc=96,kc=384,nc=4080 s:kc=512\"");
         items.has_more();) {
        std::string_view word = items.word();
        if (input == nullptr || items.is_at(':')) {
            input =
                &items.look_up(input_types, &input_type::label, word, "a type (s, d, c, z, bf16, f16 or i8)");
            items.expect(':');
            word = items.word();
        }
        const named_blocksize& field = items.look_up(fields, &named_blocksize::name, word, "mc, kc or nc");
        items.expect('=');
        word = items.word();
        const std::optional<int> size = positive_number(word);
        if (!size) items.reject("a positive whole number", word);
        blocksizes wanted;
        wanted.*field.value = *size;
        base = with_blocksizes(base, input->type, wanted);
    }
    return base;
}

std::string blocksizes_text(std::string_view label, const blocksizes& blocks) {
    std::string text;
    for (const auto& [name, field] : fields) {
        if (blocks.*field <= 0) continue;
        text.append(text.empty() ? std::string(label) + ":" : ",");
        text.append(name).append("=").append(std::to_string(blocks.*field));
    }
    return text;
}

std::span<const named_threshold> named_thresholds() noexcept { return every_threshold; }

config with_thresholds(config base, std::string_view text) {
    for (item_reader items(text, "thresholds look like \"short_k=64,slender=3\""); items.has_more();) {
        const auto& [name, member, least, most] =
            items.look_up(every_threshold, &named_threshold::name, items.word(),
                          "a threshold that `pentad info --json` lists");
        items.expect('=');
        const std::string_view word = items.word();
        const index_t value = word == "0" ? 0 : positive_number(word).value_or(-1);
        if (value < least || value > most) {
            items.reject(std::string(name) + " from " + std::to_string(least) + " to " + std::to_string(most),
                         word);
        }
        base.planner.*member = value;
    }
    return base;
}

std::string thresholds_text(const thresholds& values) {
    constexpr thresholds defaults;
    std::string text;
    for (const named_threshold& each : every_threshold) {
        if (values.*each.value == defaults.*each.value) continue;
        text.append(text.empty() ? "" : ",")
            .append(each.name)
            .append("=")
            .append(std::to_string(values.*each.value));
    }
    return text;
}

const char* order_text(sum_order order) noexcept {
    static constexpr const char* texts[] = {"with FMAs", "without FMAs", "in its own order", "exactly",
                                            "in Winograd's pairs"};
    return texts[static_cast<int>(order)];
}

}  // namespace pentad::detail
