#include "bench/output/run_report.hpp"

#include <algorithm>

#include "bench/output/output.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

constexpr const char* no_calls = R"(pentad: no call reached Pentad. The likely causes:
  - The program made no BLAS call, or only Fortran's complex dot products, which stay with its own BLAS.
  - It made no level-3 call, and PENTAD_OVERLAY is level3.
  - Its BLAS is linked statically, or its kernels are its own (Eigen, oneDNN, PyTorch).
  - It calls only routines that Pentad lacks, in a LAPACK that keeps its BLAS calls to itself, as MKL's does.
  - It looks its BLAS up by handle, as Julia does, or under names that Pentad does not export.
  - It is setuid, or it clears LD_PRELOAD before it starts the process that computes.
  - It left the work to a process that is still running, or that cannot see this one's temporary folder.
)";

/// The calls that share a line of the report.
struct group {
    std::string label;
    index_t calls = 0;
    double seconds = 0, flops = 0;
    std::string remark = {};

    void add(const group& more) {
        calls += more.calls;
        seconds += more.seconds;
        flops += more.flops;
    }

    std::string line(double all_seconds) const {
        const double time = std::max(seconds, 1e-9);
        return format("%-36s%10s%10s%6.1f%%%9.1f%s\n", label, join(calls), duration_text(time),
                      100 * time / std::max(all_seconds, time), 1e-9 * flops / time,
                      remark.empty() ? "" : "  " + remark);
    }
};

/// Those that do not fit in so many lines are summed in the last.
std::string lines_of(const std::vector<group>& groups, std::size_t most, const char* plural, double seconds) {
    const std::size_t shown = groups.size() > most ? most - 1 : groups.size();
    std::string text;
    group rest{.label = join(groups.size() - shown, " other ", plural), .remark = "--report-all lists them"};
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (i < shown) text += groups[i].line(seconds);
        else rest.add(groups[i]);
    }
    return shown < groups.size() ? text + rest.line(seconds) : text;
}

std::string headings(const char* first, const char* last) {
    return format("%-36s%10s%10s%7s%9s%s\n", first, "calls", "time", "share", "GFLOP/s", last);
}

std::string summary_of(const group& all, double wall_seconds) {
    const std::string text =
        format("pentad: %s took %s in a run of %s: %.1f%% of it",
               join(all.calls, all.calls == 1 ? " call" : " calls"), duration_text(all.seconds),
               duration_text(wall_seconds), 100 * all.seconds / wall_seconds);
    if (all.seconds > wall_seconds) return text + ", as calls overlapped\n";
    constexpr double seconds_to_record = 3e-6;  // roughly, for each call
    if (all.calls * seconds_to_record < 0.1 * wall_seconds) return text + '\n';
    return text + "\nRecording so many calls lengthened the run, so the true share is higher.\n";
}

}  // namespace

std::string report_of(const std::vector<tally>& shapes, double wall_seconds, bool lists_every_shape) {
    if (shapes.empty()) return no_calls;
    group all;
    std::vector<group> by_routine, by_shape;
    for (const tally& each : shapes) {
        by_shape.push_back({each.call.text(), each.calls, each.logged_seconds, each.call.flops() * each.calls,
                            each.logged_plan});
        const std::string name = each.call.routine_name();
        const auto known = std::ranges::find(by_routine, name, &group::label);
        (known != by_routine.end() ? *known : by_routine.emplace_back(group{name})).add(by_shape.back());
        all.add(by_shape.back());
    }
    std::ranges::sort(by_routine, std::greater{}, &group::seconds);

    const std::size_t most_routines = lists_every_shape ? by_routine.size() : 8;
    const std::size_t most_shapes = lists_every_shape ? by_shape.size() : 11;
    return join(summary_of(all, wall_seconds), headings("routine", ""),
                lines_of(by_routine, most_routines, "routines", all.seconds), '\n',
                headings("shape", "  plan"), lines_of(by_shape, most_shapes, "shapes", all.seconds));
}

}  // namespace pentad::bench
