// What a process may count on from the factorisations.
#include <dlfcn.h>
#include <unistd.h>

#include "testsuite/process/interposed.hpp"
#include "testsuite/process/own_process.hpp"
#include "testsuite/support/dense.hpp"

namespace pentad::test {
namespace {

/// Each routine on its own copy of one matrix. Only `run` is Pentad's work.
class factorisations {
public:
    explicit factorisations(int order) : n_(order), pivots_(n_), tau_(n_), work_(n_) {
        random_source random(1);
        for (dense<cdouble>& each : matrices_) each = random_dense<cdouble>(n_, n_, random);
        for (int i = 0; i < n_; ++i) matrices_[1](i, i) = 2 * n_;
    }

    void run() {
        const auto call = [&](void* function, auto... arguments) {
            int info = -1;
            reinterpret_cast<void (*)(decltype(arguments)..., int*)>(function)(arguments..., &info);
            failures_ += info != 0 ? 1 : 0;
        };
        const auto data = [&](int which) { return matrices_.at(which).values.data(); };
        call(gesv_, &n_, &n_, data(0), &n_, pivots_.data(), data(3), &n_);
        call(potrf_, "U", &n_, data(1), &n_);
        call(geqrf_, &n_, &n_, data(2), &n_, tau_.data(), work_.data(), &n_);
    }

    void expect_same_as(const factorisations& other) const {
        EXPECT_EQ(failures_ + other.failures_, 0);
        for (int i = 0; i < 4; ++i) EXPECT_TRUE(matrices_.at(i).values == other.matrices_.at(i).values) << i;
    }

private:
    int n_, failures_ = 0;
    std::array<dense<cdouble>, 4> matrices_;
    std::vector<int> pivots_;
    std::vector<cdouble> tau_, work_;
    void* gesv_ = dlsym(overlay(), "zgesv_");
    void* potrf_ = dlsym(overlay(), "zpotrf_");
    void* geqrf_ = dlsym(overlay(), "zgeqrf_");
};

TEST(Factorisations, TheBitsDoNotDependOnMemoryOrThreadsToBeHad) {
    for (std::atomic<bool>* refuses : {&interposed.refuses_memory, &interposed.refuses_threads}) {
        in_own_process([&] {
            factorisations starved(300);
            factorisations fed(300);
            *refuses = true;
            starved.run();
            *refuses = false;
            EXPECT_GT(interposed.refusals, 0);
            usleep(200'000);
            fed.run();
            fed.expect_same_as(starved);
            EXPECT_GT(process_status("Threads"), 1);
        });
    }
}

TEST(Factorisations, ASmallMatrixNeedsNoHeapAndNoThread) {
    in_own_process([] {
        factorisations(1).run();  // reads the settings
        factorisations small(24);
        const long before = interposed.allocations;
        small.run();
        EXPECT_EQ(interposed.allocations - before, 0);
        EXPECT_EQ(process_status("Threads"), 1);
    });
}

TEST(Factorisations, ACallerMayHaveAStackOf128KiB) {
    in_own_process([] {
        factorisations cramped(300);
        factorisations usual(300);
        pthread_attr_t options;
        pthread_attr_init(&options);
        ASSERT_EQ(pthread_attr_setstacksize(&options, 128 << 10), 0);
        pthread_attr_setguardsize(&options, 4 << 20);
        const auto body = [](void* all) -> void* {
            return static_cast<factorisations*>(all)->run(), nullptr;
        };
        pthread_t thread{};
        ASSERT_EQ(pthread_create(&thread, &options, body, &cramped), 0);
        pthread_join(thread, nullptr);
        usual.run();
        usual.expect_same_as(cramped);
    });
}

}  // namespace
}  // namespace pentad::test
