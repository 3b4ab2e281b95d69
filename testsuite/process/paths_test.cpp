// The calls that the other tests make must cover the planner's choices.
#include <pentad/pentad.hpp>

#include "testsuite/process/own_process.hpp"

namespace pentad::test {
namespace {

matrix_view<double> view(index_t rows, index_t cols, char transposition = 'N') {
    double* const unused = nullptr;
    return transposition == 'N' ? col_major(unused, rows, cols) : row_major(unused, rows, cols);
}

TEST(Paths, EveryOneIsReached) {
    in_own_process([] {
        std::string plans;
        for (const call& each : every_call(1)) {
            if (each.type != 'd' || each.op != routine::gemm) continue;
            plans += to_string(explain(view(each.m, each.k, each.transa), view(each.k, each.n, each.transb),
                                       view(each.m, each.n)));
            plans += '\n';
        }
        for (const char* choice :
             {"tiny", "direct", "stream", "dot", "packed", "by blocks", "by shared-b", "by depth"}) {
            EXPECT_NE(plans.find(choice), std::string::npos) << choice << " is not among\n" << plans;
        }
    });
}

}  // namespace
}  // namespace pentad::test
