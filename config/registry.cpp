#include "config/registry.hpp"

#include <algorithm>
#include <utility>

#include "config/cache_model.hpp"
#include "config/text.hpp"
#include "config/topology.hpp"
#include "kernels/catalog.hpp"

namespace pentad::detail {
namespace {

using cause = config_error::cause;

tuned_method tuned(const config& tuning, const method& by, blocksizes wanted) {
    if (tuning.portable_bits && by.order != sum_order::exact) wanted.kc = portable_kc;
    return {&by, complete_blocksizes(overlay(wanted, by.blocks), by, tuning.caches, tuning.a_share),
            offers_of(by)};
}

bool has_unpacked_tiles(const tuned_method& tuned) {
    return tuned.offers.row_panel || tuned.offers.thin_by_columns;
}

/// A later method joins a list only if the planner might prefer it to each of those: it starts sooner, or it
/// spares the packing.
void append_if_useful(method_list& list, const tuned_method& later) {
    const auto is_complemented = [&](const tuned_method& earlier) {
        const bool can_compare = earlier.by->macs_per_cycle > 0 && later.by->macs_per_cycle > 0;
        return can_compare && (later.by->entry_cycles < earlier.by->entry_cycles ||
                               (has_unpacked_tiles(later) && !has_unpacked_tiles(earlier)));
    };
    if (list.size < list.entries.size() && std::ranges::all_of(list.all(), is_complemented))
        list.entries[list.size++] = later;
}

void adopt_sum_kernels(config& tuning, const method& from) {
    if (from.sums != nullptr) tuning.sums[from.sum.id] = from.sums;
}

void apply_entry(config& tuning, element_type input, const row_entry& entry, cpu_features allowed) {
    const auto is_allowed = [&](const method* each) {
        return each->a.type == input && each->b.type == input && includes(allowed, each->needs);
    };
    method_list& list = tuning.kinds[input.id];
    const auto offer = [&](const method& each) {
        append_if_useful(list, tuned(tuning, each, {entry.mc, entry.kc, entry.nc}));
        if (tuning.sums[each.sum.id] == nullptr) adopt_sum_kernels(tuning, each);
    };
    for (const method* each : catalog()) {
        if (is_allowed(each) && entry.kernel != nullptr && std::string_view(entry.kernel) == each->name)
            offer(*each);
    }
    for (const method* each : catalog()) {
        if (is_allowed(each)) offer(*each);
    }
}

void append_narrow_method(config& tuning, element_type input, cpu_features allowed) {
    method_list& list = tuning.kinds[input.id];
    for (const method* each : catalog()) {
        if (list.size > 1 || each->a.type != input || !includes(allowed, each->needs)) continue;
        if (each == list.first().by) return;
        list.entries[list.size++] = tuned(tuning, *each, {.kc = list.first().blocks.kc});
        list.second_is_narrow = true;
    }
}

bool rounds_portably(const method& by) {
    return by.order == sum_order::fused_chain || by.order == sum_order::exact;
}

/// If no method of the list will do, the best in the catalog that needs no more than its first takes over.
method_list portable_part_of(const config& tuning, const method_list& list) {
    method_list kept;
    for (const tuned_method& each : list.all()) {
        if (rounds_portably(*each.by)) append_if_useful(kept, tuned(tuning, *each.by, each.blocks));
    }
    for (const method* each : catalog()) {
        if (kept.size == 0 && rounds_portably(*each) && list.takes(each->a.type, each->b.type) &&
            includes(list.first().by->needs, each->needs)) {
            append_if_useful(kept, tuned(tuning, *each, list.first().blocks));
        }
    }
    return kept.size > 0 ? kept : list;
}

void require_features(const std::string& subject, cpu_features needs) {
    if (is_runnable(needs)) return;
    throw config_error(cause::missing_feature, subject + " needs " + feature_names(missing_features(needs)) +
                                                   ", which this CPU lacks");
}

template <class T>
void check_descriptor(const gemm_kernel<T>& kernel) {
    // Under an unknown contract the other fields may lie elsewhere, so not even the name is read.
    if (kernel.contract < 1 || kernel.contract > kernel_contract_version) {
        throw config_error(cause::wrong_contract, "the kernel was built for contract version " +
                                                      std::to_string(kernel.contract) +
                                                      ", but this library takes versions 1 to " +
                                                      std::to_string(kernel_contract_version));
    }
    if (kernel.name == nullptr || *kernel.name == '\0')
        throw config_error(cause::invalid_value, "the kernel has no name");

    const std::string subject = std::string("kernel ") + kernel.name;
    if (kernel.run == nullptr) throw config_error(cause::invalid_value, subject + " has a null run function");
    for (const auto& [field, extent] : {std::pair{"mr", kernel.mr}, std::pair{"nr", kernel.nr}}) {
        if (extent >= 1 && extent <= max_tile_extent) continue;
        throw config_error(cause::invalid_value, subject + " has " + field + " = " + std::to_string(extent) +
                                                     ", which is not from 1 to " +
                                                     std::to_string(max_tile_extent));
    }
    if (std::min({kernel.blocks.mc, kernel.blocks.kc, kernel.blocks.nc}) < 0) {
        throw config_error(cause::invalid_value, subject + " has a negative blocksize");
    }
    // It is alone in its list, so there is no other to fall back on.
    if (is_runnable(kernel.needs) && !is_granted(kernel.needs))
        throw config_error(cause::missing_feature,
                           subject + " needs amx, which the system refuses this process");
    // A kernel that uses a later member must not run as if it had left that out.
    if (std::ranges::any_of(kernel.reserved.zeros, [](std::uint64_t word) { return word != 0; })) {
        throw config_error(cause::invalid_value,
                           subject + " has a reserved field that is not zero, so it may need a later Pentad");
    }
}

config host_config(const config_row& row) {
    // A row without usual sizes may meet cores of several kinds, which only the topology tells apart.
    const bool has_usual_caches = row.caches.l2 > 0;
    config tuning =
        make_config(row, host_cpu().features, has_usual_caches ? host_caches() : host_topology().caches);
    tuning.asks_for = is_granted;
    return tuning;
}

}  // namespace

offered_tiles offers_of(const method& any) noexcept {
    return with_sum_type(any.sum, [&]<class Sum>(Sum) -> offered_tiles {
        const tile_set<Sum>& tiles = tiles_of<Sum>(any);
        return {tiles.fold != nullptr,          tiles.tiny != nullptr,
                tiles.row_panel != nullptr,     tiles.copying_tile != nullptr,
                tiles.stream != nullptr,        tiles.dot != nullptr,
                tiles.thin_by_rows != nullptr,  tiles.thin_by_columns != nullptr,
                tiles.thin_by_panels != nullptr};
    });
}

const config_row& row_for(const cpu_identity& cpu) noexcept {
    for (const config_row& row : config_rows()) {
        if (includes(cpu.features, row.needs) && (row.matches == nullptr || row.matches(cpu))) return row;
    }
    return config_rows().back();
}

config make_config(const config_row& row, cpu_features features, const cache_sizes& caches) noexcept {
    config tuning{.name = row.name,
                  .caches = with_assumed_sizes(caches.l2 > 0 ? caches : row.caches),
                  .a_share = row.a_share,
                  .planner = row.planner};
    const std::array entries{row.s, row.d, row.c, row.z, row.bf16, row.i8, row.f16};
    const cpu_features allowed = without(features, row.avoids | without(unproven_features, row.needs));
    for (const input_type& input : input_types)
        apply_entry(tuning, input.type, entries[input.type.id], allowed);
    const cpu_features for_streams = without(allowed, row.too_wide_to_stream);
    for (const element_type input : {type_of<float>, type_of<double>, type_of<cfloat>, type_of<cdouble>}) {
        if (for_streams != allowed) append_narrow_method(tuning, input, for_streams);
    }
    const auto first_within = [](cpu_features limit, auto sets) {
        return *std::ranges::find_if(sets, [&](const auto* each) { return includes(limit, each->needs); });
    };
    tuning.vectors = first_within(for_streams, vector_catalog());
    tuning.weights = first_within(allowed, weight_catalog());
    tuning.normwise = first_within(allowed, normwise_catalog());
    return tuning;
}

config automatic_config() noexcept { return host_config(row_for(host_cpu())); }

config config_named(std::string_view name) {
    name = trimmed(name);
    if (equals_ignoring_case(name, "auto")) return automatic_config();
    for (const config_row& row : config_rows()) {
        if (!equals_ignoring_case(name, row.name)) continue;
        if (!is_runnable(row.needs)) require_features(std::string("config ") + row.name, row.needs);
        return host_config(row);
    }
    std::string message = "there is no config named \"" + std::string(name) + "\"; this CPU can run auto";
    for (const config_row& row : config_rows()) {
        if (is_runnable(row.needs)) message.append(", ").append(row.name);
    }
    throw config_error(cause::unknown_name, message);
}

config with_portable_bits(config base) noexcept {
    base.portable_bits = true;
    for (method_list& list : base.kinds) list = portable_part_of(base, list);
    return base;
}

config with_method(config base, const method& chosen) {
    require_features(std::string("kernel ") + chosen.name, chosen.needs);
    const auto list = std::ranges::find_if(base.kinds, [&](const method_list& kind) {
        return kind.size == 0 || kind.takes(chosen.a.type, chosen.b.type);
    });
    if (list == base.kinds.end())
        throw config_error(cause::invalid_value, std::string("the config has no room for ") + chosen.name);

    const method_list earlier = std::exchange(*list, {});
    append_if_useful(*list, tuned(base, chosen, {}));
    for (const tuned_method& each : earlier.all()) append_if_useful(*list, each);
    adopt_sum_kernels(base, chosen);
    return base.portable_bits ? with_portable_bits(base) : base;
}

template <class T>
typed_method<T> checked_method(const gemm_kernel<T>& kernel) {
    check_descriptor(kernel);
    return adapted(kernel);
}

#define PENTAD_INSTANTIATE(T) template typed_method<T> checked_method(const gemm_kernel<T>&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

config with_blocksizes(config base, element_type input, blocksizes wanted) noexcept {
    for (method_list& list : base.kinds) {
        for (tuned_method& each : list.all()) {
            if (each.by->a.type == input || each.by->b.type == input)
                each = tuned(base, *each.by, overlay(wanted, each.blocks));
        }
    }
    return base;
}

}  // namespace pentad::detail
