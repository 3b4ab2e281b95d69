// The calls that the other tests make must cover the planner's choices, on any CPU and any machine.
#include <pentad/pentad.hpp>

#include "config/registry.hpp"
#include "config/topology.hpp"
#include "frame/api/internal.hpp"
#include "testsuite/machines/machines.hpp"
#include "testsuite/process/own_process.hpp"

namespace pentad::test {
namespace {

matrix_view<double> view(index_t rows, index_t cols, char transposition = 'N') {
    double* const unused = nullptr;
    return transposition == 'N' ? col_major(unused, rows, cols) : row_major(unused, rows, cols);
}

std::string plans_with(const detail::config& tuning) {
    const context chosen = detail::make_context(tuning);
    std::string plans;
    for (const call& each : every_call(1)) {
        if (each.type != 'd' || each.op != routine::gemm) continue;
        plans += to_string(explain(view(each.m, each.k, each.transa), view(each.k, each.n, each.transb),
                                   view(each.m, each.n), {.context = &chosen}));
        plans += '\n';
    }
    return plans;
}

TEST(Paths, EveryOneIsReached) {
    for (const synthetic_machine& machine : synthetic_machines) {
        in_own_process([&] {
            pretend_to_be(machine.name);
            for (const detail::config_row& row : detail::config_rows()) {
                const std::string plans =
                    plans_with(detail::make_config(row, row.needs, detail::host_caches()));
                for (const char* choice :
                     {"tiny", "direct", "stream", "dot", "packed", "by blocks", "by shared-b", "by depth"}) {
                    EXPECT_NE(plans.find(choice), std::string::npos)
                        << row.name << " on " << machine.name << ": " << choice << " is not among\n"
                        << plans;
                }
            }
        });
    }
}

}  // namespace
}  // namespace pentad::test
