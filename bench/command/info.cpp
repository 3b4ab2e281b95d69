#include "bench/command/commands.hpp"
#include "bench/output/json.hpp"
#include "bench/shapes/parse.hpp"
#include "bench/text.hpp"
#include "config/config_text.hpp"
#include "config/rows.hpp"
#include "config/topology.hpp"
#include "frame/api/internal.hpp"
#include "frame/runtime/thread_count.hpp"
#include "kernels/vector_kernels.hpp"
#include "kernels/weight_kernels.hpp"

namespace pentad::bench {
namespace {

struct facts {
    detail::cpu_identity cpu = detail::host_cpu();
    std::string features = detail::feature_names(cpu.features);
    detail::topology machine = detail::host_topology();
    detail::config tuning = detail::config_of({});
    const char* accuracy = tuning.allows_normwise && !tuning.portable_bits ? "normwise" : "elementwise";
    std::vector<std::string> providers = detail::provider_names({});
    std::vector<std::string> runnable_configs;

    facts() {
        for (const detail::config_row& row : detail::config_rows())
            if (detail::is_runnable(row.needs)) runnable_configs.emplace_back(row.name);
    }

    const detail::method_list& methods_for(const detail::input_type& input) const {
        return tuning.methods_for(input.type, input.type);
    }
};

std::string size_text(index_t bytes) {
    constexpr index_t mib = index_t{1} << 20U;
    if (bytes == 0) return "unknown";
    return bytes % mib == 0 ? join(bytes / mib, " MiB") : join(bytes / 1024, " KiB");
}

std::string listed(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
    return text;
}

std::string text_of(const facts& here) {
    const detail::topology& machine = here.machine;
    std::string text = join("Pentad ", version(), '\n');
    const auto line = [&](const char* name, const auto&... parts) {
        text += format("%-11s%s\n", name, join(parts...));
    };
    line("CPU", detail::cpu_name(), format(" (family 0x%x, model 0x%x)", here.cpu.family, here.cpu.model));
    line("Features", here.features);
    line("Topology", "CPUs ", machine.cpus, ", cores ", machine.cores, ", L3 caches ", machine.l3_groups,
         ", NUMA nodes ", machine.numa_nodes);
    line("Caches", "L1 ", size_text(machine.caches.l1), ", L2 ", size_text(machine.caches.l2), ", L3 ",
         size_text(machine.caches.l3));
    line("Config", here.tuning.name, here.tuning.portable_bits ? ", with portable bits" : "",
         " (this CPU can run ", listed(here.runnable_configs), ')');
    line("Vectors", here.tuning.vectors->name, ", for levels 1 and 2");
    line("Weights", here.tuning.weights->name, ", for linear layers");
    line("Accuracy", here.accuracy);
    line("Threads", num_threads(), ", from ", detail::thread_count_source());
    line("Providers", listed(here.providers));
    if (const std::string changed = detail::thresholds_text(here.tuning.planner); !changed.empty())
        line("Thresholds", changed);
    text += format("\n%-6s%-24s%7s%7s%7s%7s  %s\n", "type", "method", "MR x NR", "MC", "KC", "NC", "sums");
    for (const detail::input_type& input : detail::input_types)
        for (const auto& [by, blocks, offers] : here.methods_for(input).all())
            text += format("%-6s%-24s%2d x %-2d%7s%7s%7s  %s\n", input.label, by->name, by->mr, by->nr,
                           join(blocks.mc), join(blocks.kc), join(blocks.nc), detail::order_text(by->order));
    return text;
}

json json_of(const detail::tuned_method& each) {
    return json::object({{"name", each.by->name},
                         {"mr", each.by->mr},
                         {"nr", each.by->nr},
                         {"mc", each.blocks.mc},
                         {"kc", each.blocks.kc},
                         {"nc", each.blocks.nc}});
}

json json_of(const facts& here) {
    const detail::topology& machine = here.machine;
    json::members kernels;
    json::members methods;
    for (const detail::input_type& input : detail::input_types) {
        std::vector<json> all;
        for (const detail::tuned_method& each : here.methods_for(input).all()) all.push_back(json_of(each));
        kernels.emplace_back(input.label, all.front());
        methods.emplace_back(input.label, all);
    }
    json::members thresholds;
    for (const detail::named_threshold& each : detail::named_thresholds())
        thresholds.emplace_back(std::string(each.name), here.tuning.planner.*each.value);
    const bool has_features = here.cpu.features != cpu_features::none;
    return json::object({
        {"version", version()},
        {"cpu", json::object({{"name", detail::cpu_name()},
                              {"family", here.cpu.family},
                              {"model", here.cpu.model},
                              {"features", split(has_features ? here.features : "", " ")}})},
        {"topology", json::object({{"cpus", machine.cpus},
                                   {"cores", machine.cores},
                                   {"l3_caches", machine.l3_groups},
                                   {"numa_nodes", machine.numa_nodes}})},
        {"caches",
         json::object({{"l1", machine.caches.l1}, {"l2", machine.caches.l2}, {"l3", machine.caches.l3}})},
        {"config", here.tuning.name},
        {"runnable_configs", here.runnable_configs},
        {"portable_bits", here.tuning.portable_bits},
        {"accuracy", here.accuracy},
        {"threads", num_threads()},
        {"threads_from", detail::thread_count_source()},
        {"providers", here.providers},
        {"kernels", json::object(kernels)},
        {"methods", json::object(methods)},
        {"vectors", here.tuning.vectors->name},
        {"weights", here.tuning.weights->name},
        {"thresholds", json::object(thresholds)},
    });
}

}  // namespace

int info_command(bool as_json) {
    const facts here;
    print(as_json ? json_of(here).text() + '\n' : text_of(here));
    return 0;
}

}  // namespace pentad::bench
