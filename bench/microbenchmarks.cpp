// Google Benchmark for each microkernel and packer that this CPU can run.
#include <benchmark/benchmark.h>

#include "bench/kernels.hpp"
#include "bench/measure/microkernel.hpp"
#include "bench/text.hpp"
#include "config/cpu.hpp"

namespace pentad::bench {
namespace {

template <class T>
void time_tile(benchmark::State& state, const method_of<T>& kernel) {
    resident_tile<T> tile(kernel);
    for ([[maybe_unused]] const auto iteration : state) tile();
    state.counters["flops"] = {tile.flops(), benchmark::Counter::kIsIterationInvariantRate};
}

/// Packs a block that stays in L2, from a source that is contiguous across the panels or along k.
template <class T>
void time_packer(benchmark::State& state, const panel_layout<T>& layout, bool along_k) {
    constexpr index_t k = 128;
    constexpr index_t panel_count = 4;
    const index_t extent = panel_count * layout.width;
    const std::vector<T> source = random_elements<T>(extent * k);
    const pages panels(panel_count * layout.bytes(k));
    const detail::strided<const void> from{source.data(), along_k ? k : 1, along_k ? 1 : extent};
    for ([[maybe_unused]] const auto iteration : state) layout.pack({panels.data(), from, extent, k, false});
    state.SetBytesProcessed(state.iterations() * extent * k * static_cast<index_t>(sizeof(T)));
}

template <class T>
void register_kernel(const method_of<T>& kernel) {
    if (!detail::is_usable(kernel.needs)) return;
    benchmark::RegisterBenchmark(join(kernel.name, "/tile").c_str(), time_tile<T>, kernel);
    for (const auto& [name, layout] :
         {std::pair{"pack_a", panel_layout<T>{kernel.mr, kernel.a.format, kernel.a.pack}},
          {"pack_b", {kernel.nr, kernel.b.format, kernel.b.pack}}})
        for (const bool along_k : {false, true})
            if (layout.packer != nullptr)
                benchmark::RegisterBenchmark(
                    join(kernel.name, '/', name, along_k ? "/along_k" : "/across_k").c_str(), time_packer<T>,
                    layout, along_k);
}

}  // namespace
}  // namespace pentad::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    pentad::bench::for_each_builtin_kernel(
        [](const auto& kernel) { pentad::bench::register_kernel(kernel); });
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
