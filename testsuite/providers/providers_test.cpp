// Real libraries and the program's own providers. The overlay is linked, so it comes first for every BLAS
// symbol in the process, as it does when it is preloaded.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <pentad/pentad.hpp>
#include <thread>
#include <utility>

#include "testsuite/api/cases.hpp"

extern "C" void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*, int, float,
                            float*, int);

namespace pentad::test {
namespace {

/// Not every library has it.
bool has_gemmt(void* library, char prefix) {
    const std::string name = prefix + std::string("gemmt");
    return dlsym(library, (name + "_").c_str()) != nullptr ||
           dlsym(library, (name + "r_").c_str()) != nullptr;
}

void test_library(const std::string& name, const std::string& shown, const char* file) {
    const context chosen({.providers = name});
    const options how = {.context = &chosen};
    void* library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    ASSERT_NE(library, nullptr) << "the provider has not loaded " << file;
    constexpr index_t slack = 1024;  // BLIS reads past the end of its operands
    random_source random(1);
    for_each_blas_type([&]<class T>(T, char prefix) {
        for (const auto [op, routine] : all_operations) {
            int served = 0;
            for (int trial = 0; trial < 24; ++trial) {
                const level3_case<T> x(
                    op, std::array{storage::blas_columns, storage::blas_rows, storage::any}[trial % 3], 40,
                    random, slack);
                const std::string server = explain(x.as_request(), how).provider;
                served += server == shown ? 1 : 0;
                perform(x.as_request(), how);
                ASSERT_EQ(x.check(), "") << prefix << routine << " by " << server;
            }
            if (op == operation::gemmt && !has_gemmt(library, prefix)) {
                EXPECT_EQ(served, 0) << prefix << routine;
            } else {
                EXPECT_GE(served, 12) << prefix << routine;
            }
        }
    });
}

TEST(libraries, openblas) { test_library("OpenBLAS", "openblas", "libopenblas.so.0"); }
TEST(libraries, blis) { test_library(" blis, pentad ", "blis", "libblis.so.4"); }
TEST(libraries, by_path) { test_library("libblas.so.3", "libblas.so.3", "libblas.so.3"); }

std::string failure_of(const std::string& names) {
    status outcome;
    const context failed({.providers = names, .status = &outcome});
    EXPECT_EQ(outcome.code, errc::unavailable);
    return outcome.message;
}

TEST(libraries, an_unusable_one_is_a_clear_error) {
    EXPECT_TRUE(failure_of("openblas,/no/such/libblas.so")
                    .starts_with("the provider \"/no/such/libblas.so\" cannot be loaded"));
    EXPECT_TRUE(failure_of("accelerate").starts_with("the provider \"accelerate\" cannot be loaded"));
    EXPECT_EQ(failure_of("libm.so.6"),
              "the provider \"libm.so.6\" has no level-3 BLAS symbol such as sgemm_");
    EXPECT_TRUE(failure_of("libpentad_blas.so.1").ends_with("is Pentad itself, whose name is \"pentad\""));
}

/// Fills C with `mark`, to show who served.
service<float> marking(float mark, index_t most_rows = INT64_MAX) {
    return {.run =
                [=](const request<float>& r) {
                    for (index_t j = 0; j < r.c.cols; ++j) {
                        for (index_t i = 0; i < r.c.rows; ++i) r.c(i, j) = mark;
                    }
                },
            .accepts = [=](const request<float>& r) { return r.c.rows <= most_rows; }};
}

/// The engine's result is 2.
float result_of(index_t rows, const context& where = {}) {
    const std::vector<float> ones(128, 1);
    std::vector<float> c(64);
    gemm(1, col_major(ones.data(), rows, 2), col_major(ones.data(), 2, 1), 0, col_major(c.data(), rows, 1),
         {.context = &where});
    return c[0];
}

TEST(own, an_sgemm_only_provider_stands_beside_openblas) {
    register_provider({.name = "small", .rank = 0, .for_float = marking(7, 4)});
    const context both({.providers = "small,openblas,pentad"});
    const options how = {.context = &both};
    const auto floats = [](index_t n) { return col_major<float>(nullptr, n, n); };
    const auto doubles = col_major<double>(nullptr, 4, 4);
    EXPECT_EQ(to_string(explain(floats(4), floats(4), floats(4), how)), "provider small");
    EXPECT_EQ(explain(floats(5), floats(5), floats(5), how).provider, "openblas");
    EXPECT_EQ(explain(doubles, doubles, doubles, how).provider, "openblas");
    EXPECT_EQ(explain(request<float>{.op = operation::syrk, .a = floats(4), .c = floats(4)}, how).provider,
              "openblas");
    EXPECT_EQ(explain(matrix_view<float>{nullptr, 5, 5, 2, 10}, floats(5), floats(5), how).provider,
              "pentad");
    EXPECT_EQ(explain(floats(4), floats(4), fused(floats(4), {.activation = relu}), how).provider, "pentad");
    EXPECT_EQ(result_of(4, both), 7);
    EXPECT_EQ(result_of(5, both), 2);
    EXPECT_EQ(result_of(4), 2) << "a rank of zero serves only when it is named";
    EXPECT_EQ(result_of(4, context({.providers = "pentad,small"})), 2);
    EXPECT_EQ(result_of(4, context({.portable_bits = true, .providers = "small"})), 2);
}

TEST(own, batches_and_plans_go_through_providers) {
    register_provider({.name = "batches", .rank = 0, .for_float = marking(7)});
    const context chosen({.providers = "batches"});
    const float one = 1;
    const auto a = col_major(&one, 1, 1);
    std::array<float, 6> c = {};
    gemm_batch(2, 1, a, a, 0, batched(col_major(c.data(), 1, 1), 2), {.context = &chosen});
    gemm_plan(a, a, col_major(c.data(), 1, 1), {.context = &chosen})(1, &one, &one, 0, &c[5]);
    EXPECT_EQ(c, (std::array<float, 6>{7, 0, 7, 0, 0, 7}));
}

TEST(own, a_provider_may_call_pentad) {
    static const context* itself = nullptr;
    const auto run = [](const request<float>& r) {
        perform(r, {.context = itself});
        r.c(0, 0) += 10;
    };
    register_provider({.name = "wrapper", .rank = 0, .for_float = {.run = run}});
    const context wrapped({.providers = "wrapper"});
    itself = &wrapped;
    EXPECT_EQ(result_of(3, wrapped), 12);
    itself = nullptr;
}

TEST(own, bad_registrations_are_refused) {
    register_provider({.name = "taken", .rank = 0, .for_float = marking(1)});
    for (const char* name : {"", "a,b", "a.so", "Pentad", "MKL", "TAKEN"}) {
        EXPECT_THROW(register_provider({.name = name, .for_float = marking(1)}), error) << name;
    }
    status outcome;
    register_provider({.name = "idle"}, &outcome);
    EXPECT_EQ(outcome.code, errc::invalid_argument);
    EXPECT_STREQ(outcome.message, "cannot register the provider \"idle\": it has no `run` function");
}

TEST(own, of_two_that_register_one_name_at_once_one_is_refused) {
    // A registration copies the provider, and the rival's whole registration happens during that copy.
    static std::function<void()> during_next_copy;
    struct interrupted_copy {
        interrupted_copy() = default;
        interrupted_copy(const interrupted_copy& /*other*/) {
            if (during_next_copy) std::thread(std::exchange(during_next_copy, nullptr)).join();
        }
        void operator()(const request<float>& /*unused*/) const {}
    };
    const provider offer = {.name = "twice", .rank = 0, .for_float = {.run = interrupted_copy()}};
    status rival = {errc::unavailable, "the rival never ran"};
    during_next_copy = [&] { register_provider(offer, &rival); };
    status interrupted;
    register_provider(offer, &interrupted);
    EXPECT_EQ(rival.code, errc::ok) << rival.message;
    EXPECT_STREQ(interrupted.message, "cannot register the provider \"twice\": the name is taken");
}

// These change the default context for good, so each has a process of its own.
void expect_in_new_process(bool (*body)(), const char* whole_stderr) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(std::_Exit(body() ? 0 : 1), testing::ExitedWithCode(0),
                std::string("^") + whole_stderr + "$");
}

float result_through_blas() {
    const std::array<float, 2> ones = {1, 1};
    float c = 0;
    cblas_sgemm(102, 111, 111, 1, 1, 2, 1, ones.data(), 1, ones.data(), 2, 0, &c, 1);
    return c;
}

TEST(by_default, the_highest_rank_that_accepts_serves) {
    expect_in_new_process(
        [] {
            const context earlier(context_options{});
            const bool starts_on_engine = result_through_blas() == 2;
            register_provider({.name = "low", .rank = 1, .for_float = marking(10, 8)});
            register_provider({.name = "high", .rank = 5, .for_float = marking(50, 4)});
            register_provider({.name = "equal", .rank = 5, .for_float = marking(51, 6)});
            return starts_on_engine && result_through_blas() == 50 && result_of(4) == 50 &&
                   result_of(6) == 51 && result_of(8) == 10 && result_of(9) == 2 &&
                   result_of(4, earlier) == 2 && result_of(4, context(context_options{})) == 50;
        },
        "");
}

TEST(by_default, a_missing_provider_gives_one_warning_and_the_next) {
    expect_in_new_process(
        [] {
            setenv("PENTAD_PROVIDERS", "nobody, OpenBLAS ,pentad", 1);
            setenv("PENTAD_VERBOSE", "1", 1);
            const bool is_right = result_through_blas() == 2;
            register_provider({.name = "unlisted", .rank = 5, .for_float = marking(50)});
            return is_right && result_of(3) == 2;
        },
        "pentad: ignoring PENTAD_PROVIDERS=nobody: [^\n]*\n"
        "sgemm NN 1 1 2 # path=external threads=0 provider=openblas time=[0-9.]+us\n"
        "sgemm NN 3 1 2 # path=external threads=0 provider=openblas time=[0-9.]+us\n");
}

// A call that came back through the overlay would have a line of its own.
TEST(by_default, no_library_loops_back) {
    expect_in_new_process(
        [] {
            setenv("PENTAD_PROVIDERS", "blis", 1);
            setenv("PENTAD_VERBOSE", "1", 1);
            return result_through_blas() == 2 && result_of(1, context({.providers = "openblas"})) == 2 &&
                   result_of(1, context({.providers = "libblas.so.3"})) == 2;
        },
        "[^\n]* provider=blis [^\n]*\n[^\n]* provider=openblas [^\n]*\n[^\n]* provider=libblas.so.3 "
        "[^\n]*\n");
}

TEST(by_default, an_exception_reaches_cpp_but_not_blas) {
    expect_in_new_process(
        [] {
            register_provider(
                {.name = "broken", .for_float = {.run = [](const auto&) { throw std::range_error("oh"); }}});
            try {
                result_of(1);
                return false;
            } catch (const std::range_error&) {
                return result_through_blas() + result_through_blas() == 4;
            }
        },
        "pentad: a provider failed, so the built-in engine took the call: a callback threw: oh\n");
}

}  // namespace
}  // namespace pentad::test
