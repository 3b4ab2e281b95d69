// Which calls the suite makes, and their names.
#include <array>

#include "testsuite/process/trial.hpp"

namespace pentad::test {
namespace {

struct shape {
    int m, n, k;
    char transa = 0, transb = 0;  // zero for any
};

// Paths.EveryOneIsReached fails if these no longer cover the planner's choices.
constexpr std::array product_shapes{
    shape{1, 1, 1},           shape{5, 3, 4},
    shape{29, 14, 31},        shape{45, 38, 41},
    shape{131, 70, 67},       shape{901, 3, 301, 'N', 'N'},
    shape{2, 701, 303},       shape{5, 6, 3001, 'T', 'N'},
    shape{26, 22, 4100, 'N'}, shape{301, 290, 3},
    shape{211, 190, 530},
};
constexpr std::array other_shapes{shape{3, 2, 4}, shape{37, 29, 33}, shape{150, 2, 3}, shape{3, 171, 700},
                                  shape{197, 181, 150}};

call draw(char type, routine op, const shape& size, random_source& random) {
    using enum routine;
    call drawn{type, op, size.m, size.n, size.k};
    const bool conjugates = drawn.is_complex();
    const auto any_transposition = [&] { return random.pick({'N', 'N', 'T', conjugates ? 'C' : 'T'}); };
    const auto scalar = [&](bool is_real) {
        return cdouble(random.pick({1, 2, -1}), is_real || !conjugates ? 0 : random.pick({0, 1}));
    };
    drawn.transa = size.transa != 0 ? size.transa : any_transposition();
    drawn.transb = size.transb != 0 ? size.transb : any_transposition();
    drawn.side = random.pick({'L', 'R'});
    drawn.uplo = random.pick({'L', 'U'});
    drawn.diag = random.pick({'N', 'U'});
    drawn.alpha = type == 'i' ? 1 : scalar(op == herk);
    drawn.beta = type == 'i' ? 1 : scalar(op == herk || op == her2k);
    if (op == gemm_batch) drawn.transb = 'N';
    if (drawn.updates_triangle()) drawn.n = drawn.m;
    if (op >= syrk && op <= her2k && drawn.transa != 'N')
        drawn.transa = op == herk || op == her2k ? 'C' : 'T';
    return drawn;
}

}  // namespace

std::vector<call> every_call(std::uint64_t seed) {
    using enum routine;
    random_source random(seed);
    // The first is long enough for threads to share B even with the widest vectors.
    std::vector<call> calls{draw('d', gemm, {523, 517, 540}, random),
                            draw('c', gemm, {517, 523, 70}, random)};
    for (const char type : {'s', 'd', 'c', 'z', 'b', 'i'}) {
        for (const shape& size : product_shapes) calls.push_back(draw(type, gemm, size, random));
        if (type == 'b' || type == 'i') continue;
        for (const routine op : {gemm_batch, gemmt, syrk, herk, syr2k, her2k, symm, hemm, trmm, trsm}) {
            if ((op == herk || op == her2k || op == hemm) && (type == 's' || type == 'd')) continue;
            for (const shape& size : other_shapes) calls.push_back(draw(type, op, size, random));
        }
    }
    return calls;
}

std::string call::symbol() const {
    constexpr std::array names{"gemm",  "",     "gemmt", "syrk", "herk", "syr2k",
                               "her2k", "symm", "hemm",  "trmm", "trsm"};
    if (type == 'i') return "cblas_gemm_s8u8s32";
    if (type == 'b') return "sbgemm_";
    const std::string letter(1, type);
    if (op == routine::gemm_batch) return ("cblas_" + letter).append("gemm_batch_strided");
    return letter + names[static_cast<std::size_t>(op)] + "_";
}

std::string call::text() const {
    std::string line = symbol() + " " + std::string{transa, transb, ' ', side, uplo, diag};
    for (const int size : {m, n, k}) line += " " + std::to_string(size);
    return line;
}

}  // namespace pentad::test
