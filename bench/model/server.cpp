#include "bench/model/server.hpp"

#include "bench/input_error.hpp"
#include "bench/text.hpp"
#include "frame/plan/range.hpp"
#include "os/survey.hpp"

namespace pentad::bench {
namespace {

class core_collector final : public os::cpu_visitor {
public:
    explicit core_collector(int most) : most_(most) {}

    void visit(const os::surveyed_cpu& cpu) noexcept override {
        if (cpu.core == last_.core || (most_ > 0 && std::ssize(found.cores) == most_)) return;
        if (found.cores.empty()) found.caches = {cpu.caches.l1, cpu.caches.l2, cpu.caches.l3};
        found.l3s += cpu.last_cache != last_.last_cache ? 1 : 0;
        found.nodes += cpu.node != last_.node ? 1 : 0;
        found.cores.push_back({found.l3s - 1, found.nodes - 1});
        last_ = cpu;
    }

    server found = {.cores = {}, .l3s = 0, .nodes = 0};

private:
    int most_;
    os::surveyed_cpu last_ = {};
};

}  // namespace

server server_from(const std::string& description, int cores) {
    core_collector collector(cores);
    if (!os::survey_machine(description.empty() ? nullptr : description.c_str(), collector))
        throw input_error(join("hwloc cannot read the machine ", in_quotes(description),
                               "; give a file such as server.xml from lstopo, or a description such as "
                               "'pack:2 numa:1 l3:4(size=32MiB) core:8 pu:1'"));
    if (std::ssize(collector.found.cores) < cores)
        throw input_error(join("the machine has ", collector.found.cores.size(), " cores, not ", cores));
    return collector.found;
}

server server_of(server_kind kind, int cores) {
    const auto sockets = kind == server_kind::two_sockets ? 2 : 1;
    const index_t l3s = kind == server_kind::l3_for_each_8 ? detail::ceil_div(cores, 8) : 1;
    const index_t in_l3 = kind == server_kind::l3_for_each_8 ? 8 : detail::ceil_div(cores, sockets);
    const index_t l3_bytes = std::max<index_t>(32, 2 * in_l3) << 20U;
    return server_from(join("pack:", sockets, " numa:1 l3:", l3s, "(size=", l3_bytes, ") l2:", in_l3,
                            "(size=1048576) l1d:1(size=32768) core:1 pu:1"),
                       cores);
}

}  // namespace pentad::bench
