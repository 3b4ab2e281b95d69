#include "testsuite/loops/harness/scalar_kernel.hpp"

#include <atomic>
#include <cstring>
#include <mutex>

#include "kernels/adapter.hpp"
#include "testsuite/loops/harness/circumstances.hpp"
#include "testsuite/support/model.hpp"

namespace pentad::test {
namespace {

std::atomic<const char*> broken_rule;
std::atomic<call_recorder*> recorder;
std::mutex recorder_mutex;

void require(bool holds, const char* complaint) {
    const char* none = nullptr;
    if (!holds) broken_rule.compare_exchange_strong(none, complaint);
}

/// Whether each step of k holds only copies of its live elements past them.
template <class T>
bool pads_by_repeating(const T* panel, index_t live, index_t width, index_t k) {
    for (const T* step = panel; step < panel + k * width; step += width)
        for (index_t i = live; i < width; ++i) {
            bool repeats = false;
            for (index_t j = live - 1; j >= 0 && !repeats; --j)  // the last is the likeliest
                repeats = std::memcmp(step + i, step + j, sizeof(T)) == 0;
            if (!repeats) return false;
        }
    return true;
}

template <class T>
void run_tile(const tile_args<T>& t, const auxinfo_t& next, index_t mr, index_t nr) {
    const auto is_aligned = [](const void* panel) {
        return reinterpret_cast<std::uintptr_t>(panel) % 64 == 0;
    };
    require(t.m >= 1 && t.m <= mr && t.n >= 1 && t.n <= nr && t.k >= 1, "a tile's extents are out of range");
    require(is_aligned(t.a) && is_aligned(t.b), "a panel is not aligned to 64 bytes");
    require(pads_by_repeating(t.a, t.m, mr, t.k), "A's padding does not repeat a live row");
    require(pads_by_repeating(t.b, t.n, nr, t.k), "B's padding does not repeat a live column");
    require(next.a_next != nullptr && next.b_next != nullptr && next.c_next != nullptr, "a hint is null");
    require(detail::is_complex<T> || (!t.conj_a && !t.conj_b), "a real tile is conjugated");
    if (call_recorder* listener = recorder.load(std::memory_order_relaxed)) {
        const std::lock_guard lock(recorder_mutex);
        listener->calls.push_back({std::this_thread::get_id(), {t.a, t.b, t.c, t.m, t.n, t.ldc}, next, t.k});
    }
    let_others_overtake();

    const model_block<T> block = {t.k, mr, nr, t.alpha, t.beta, t.conj_a, t.conj_b};
    for (index_t j = 0; j < t.n; ++j)
        for (index_t i = 0; i < t.m; ++i) block.update(t.a + i, t.b + j, t.c + i + j * t.ldc);
}

template <class T, int MR, int NR>
constexpr gemm_kernel<T> describe(const char* name) {
    // Without the instruction, std::fma is slow, and rounds differently from the config's own fold.
#if defined(__x86_64__)
    constexpr cpu_features needs = cpu_features::fma;
#else
    constexpr cpu_features needs = cpu_features::none;
#endif
    return {.name = name,
            .needs = needs,
            .mr = MR,
            .nr = NR,
            .run = [](const tile_args<T>& t, const auxinfo_t& next) { run_tile(t, next, MR, NR); }};
}

template <class T, int MR, int NR>
const detail::method* method_named(const char* name) {
    static const gemm_kernel<T> kernel = describe<T, MR, NR>(name);
    static const detail::typed_method<T> by = detail::adapted(kernel);
    return &by;
}

}  // namespace

std::span<const detail::method* const> scalar_kernels() {
    static const detail::method* const all[] = {
        method_named<float, 5, 3>("scalar_s5x3"),   method_named<float, max_tile_extent, 1>("scalar_s64x1"),
        method_named<double, 3, 7>("scalar_d3x7"),  method_named<double, 1, 1>("scalar_d1x1"),
        method_named<cfloat, 3, 2>("scalar_c3x2"),  method_named<cfloat, 2, max_tile_extent>("scalar_c2x64"),
        method_named<cdouble, 5, 3>("scalar_z5x3"), method_named<cdouble, 1, 5>("scalar_z1x5")};
    return all;
}

call_recorder::call_recorder() { recorder = this; }

call_recorder::~call_recorder() { recorder = nullptr; }

const char* take_broken_rule() { return broken_rule.exchange(nullptr); }

}  // namespace pentad::test
