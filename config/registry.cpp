#include "config/registry.hpp"

#include <algorithm>
#include <type_traits>

#include "config/cache_model.hpp"
#include "config/text.hpp"
#include "config/topology.hpp"
#include "kernels/catalog.hpp"

namespace pentad::detail {
namespace {

using cause = config_error::cause;

template <class T>
constexpr bool is_floating = !std::is_same_v<T, int8>;

template <class T>
bool is_self_sufficient(const gemm_kernel<T>& kernel) {
    return kernel.slots != nullptr &&
           (!is_floating<T> || (kernel.slots->copy != nullptr && kernel.slots->lanes > 0));
}

template <class T, class Predicate>
const gemm_kernel<T>* first_kernel(cpu_features allowed, Predicate is_wanted) {
    for (const gemm_kernel<T>* kernel : catalog<T>()) {
        if (includes(allowed, kernel->needs) && is_wanted(*kernel)) return kernel;
    }
    return nullptr;
}

template <class T>
void set_blocksizes(config& tuning, blocksizes wanted) {
    tuned_kernel<T>& tuned = tuning.get<T>();
    if (tuning.portable_bits && is_floating<T>) wanted.kc = portable_kc;
    tuned.blocks = complete_blocksizes(wanted, shape_of(*tuned.kernel), tuning.caches);
}

template <class T>
void set_kernel(config& tuning, const gemm_kernel<T>* kernel, const blocksizes& wanted) {
    tuned_kernel<T>& tuned = tuning.get<T>();
    tuned.kernel = kernel;
    if (is_self_sufficient(*kernel)) tuned.companion = kernel;
    set_blocksizes<T>(tuning, overlay(wanted, kernel->blocks));
}

template <class T>
void apply_entry(config& tuning, const row_entry& entry, cpu_features allowed) {
    const gemm_kernel<T>* kernel = first_kernel<T>(allowed, [&](const gemm_kernel<T>& candidate) {
        return entry.kernel != nullptr && std::string_view(entry.kernel) == candidate.name;
    });
    if (kernel == nullptr) kernel = first_kernel<T>(allowed, [](const gemm_kernel<T>&) { return true; });
    tuning.get<T>().companion = first_kernel<T>(allowed, is_self_sufficient<T>);
    set_kernel(tuning, kernel, {entry.mc, entry.kc, entry.nc});
}

/// An instruction that takes several steps of k at once sums them in an order of its own.
template <class T>
bool rounds_portably(const gemm_kernel<T>& kernel) {
    // The contract asks a kernel without slots for fused multiply-adds.
    return kernel.slots == nullptr || (kernel.slots->fused && kernel.slots->a_format.group == 1);
}

/// The companion stays: in a product with portable bits it only copies.
template <class T>
void make_portable(config& tuning) {
    tuned_kernel<T>& tuned = tuning.get<T>();
    if (!rounds_portably(*tuned.kernel))
        tuned.kernel = first_kernel<T>(tuned.kernel->needs, rounds_portably<T>);
    set_blocksizes<T>(tuning, tuned.blocks);
}

void require_features(const std::string& subject, cpu_features needs) {
    if (is_runnable(needs)) return;
    throw config_error(cause::missing_feature, subject + " needs " + feature_names(missing_features(needs)) +
                                                   ", which this CPU lacks");
}

template <class T>
void check_descriptor(const gemm_kernel<T>& kernel) {
    // Under an unknown contract the other fields may lie elsewhere, so not even the name is read.
    if (!is_known_contract(kernel.contract)) {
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
    require_features(subject, kernel.needs);
}

config host_config(const config_row& row) {
    // A row without usual sizes may meet cores of several kinds, which only the topology tells apart.
    const bool has_usual_caches = row.caches.l2 > 0;
    return make_config(row, host_cpu().features, has_usual_caches ? host_caches() : host_topology().caches);
}

}  // namespace

const config_row& row_for(const cpu_identity& cpu) noexcept {
    for (const config_row& row : config_rows()) {
        if (includes(cpu.features, row.needs) && (row.matches == nullptr || row.matches(cpu))) return row;
    }
    return config_rows().back();
}

config make_config(const config_row& row, cpu_features features, const cache_sizes& caches) noexcept {
    config tuning{.name = row.name, .caches = with_assumed_sizes(caches.l2 > 0 ? caches : row.caches)};
    const cpu_features allowed = features & (row.needs | row.may_use);
    apply_entry<float>(tuning, row.s, allowed);
    apply_entry<double>(tuning, row.d, allowed);
    apply_entry<cfloat>(tuning, row.c, allowed);
    apply_entry<cdouble>(tuning, row.z, allowed);
    apply_entry<bfloat16>(tuning, row.bf16, allowed);
    apply_entry<int8>(tuning, row.i8, allowed);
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
    make_portable<float>(base);
    make_portable<double>(base);
    make_portable<cfloat>(base);
    make_portable<cdouble>(base);
    make_portable<bfloat16>(base);
    return base;
}

template <class T>
config with_kernel(config base, const gemm_kernel<T>& kernel) {
    check_descriptor(kernel);
    set_kernel(base, &kernel, {});
    return base.portable_bits ? with_portable_bits(base) : base;
}

template <class T>
config with_blocksizes(config base, blocksizes wanted) noexcept {
    set_blocksizes<T>(base, overlay(wanted, base.get<T>().blocks));
    return base;
}

template config with_kernel(config, const gemm_kernel<float>&);
template config with_kernel(config, const gemm_kernel<double>&);
template config with_kernel(config, const gemm_kernel<cfloat>&);
template config with_kernel(config, const gemm_kernel<cdouble>&);
template config with_kernel(config, const gemm_kernel<bfloat16>&);
template config with_kernel(config, const gemm_kernel<int8>&);

template config with_blocksizes<float>(config, blocksizes) noexcept;
template config with_blocksizes<double>(config, blocksizes) noexcept;
template config with_blocksizes<cfloat>(config, blocksizes) noexcept;
template config with_blocksizes<cdouble>(config, blocksizes) noexcept;
template config with_blocksizes<bfloat16>(config, blocksizes) noexcept;
template config with_blocksizes<int8>(config, blocksizes) noexcept;

}  // namespace pentad::detail
