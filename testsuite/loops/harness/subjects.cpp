#include "testsuite/loops/harness/subjects.hpp"

#include <algorithm>
#include <cstring>

#include "config/config_text.hpp"
#include "config/registry.hpp"
#include "kernels/catalog.hpp"
#include "testsuite/kernels/twins.hpp"
#include "testsuite/loops/harness/scalar_kernel.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

void add_subjects(std::vector<subject>& all, origin source, std::span<const detail::method* const> methods) {
    for (const detail::method* by : methods)
        if (detail::is_usable(by->needs))
            all.push_back({static_cast<element>(by->a.type.id), source, by->name, by->mr, by->nr, by,
                           detail::offers_of(*by)});
}

template <class Entries>
const auto& entry_named(const Entries& entries, const char* name) {
    for (const auto& entry : entries)
        if (std::strcmp(entry.name, name) == 0) return entry;
    throw std::invalid_argument(std::string("no kernel or row here is named ") + name);
}

/// The general row of this CPU's best instruction set, whoever made the CPU.
const detail::config_row& general_row() {
    return *std::ranges::find_if(detail::config_rows(), [](const detail::config_row& row) {
        return row.matches == nullptr && detail::is_runnable(row.needs);
    });
}

detail::config config_of(const detail::config_row& row) {
    using enum cpu_features;
    const bool runs = detail::is_runnable(row.needs);
    const cpu_features extensions =
        detail::includes(row.needs, neon) ? neon_dot | neon_i8mm | neon_bf16 : avx512_vnni | avx512_bf16;
    constexpr detail::cache_sizes usual = {32 << 10, 1 << 20, 32 << 20};
    detail::config tuning =
        detail::make_config(row, runs ? detail::host_cpu().features : row.needs | extensions,
                            row.caches.l2 > 0 ? row.caches : usual);
    if (runs) tuning.asks_for = detail::is_granted;
    return tuning;
}

/// Each is at an end of its range, near its default, or as it was.
void draw_thresholds(detail::thresholds& values, std::uint32_t seed, bool that_decide_bits) {
    random_source random(seed);
    bool decides_bits = true;
    for (const auto& [name, member, least, most] : detail::named_thresholds()) {
        decides_bits = decides_bits && member != &detail::thresholds::plain_copy_halves;
        if (seed == 0 || decides_bits != that_decide_bits) continue;
        const index_t usual = values.*member;
        values.*member =
            std::clamp(random.pick({least, most, usual, random.between(0, 2 * usual)}), least, most);
    }
}

}  // namespace

const std::vector<subject>& subjects() {
    static const std::vector<subject> all = [] {
        std::vector<subject> found;
        add_subjects(found, origin::catalog, detail::catalog());
        // An emulator has nothing to learn from the twins, and they are slow there.
        if (!is_quick()) add_subjects(found, origin::twin, twins());
        add_subjects(found, origin::scalar, scalar_kernels());
        return found;
    }();
    return all;
}

detail::config config_of(const scenario& s) {
    static const detail::config general = config_of(general_row());
    detail::config tuning = s.row == nullptr ? general : config_of(entry_named(detail::config_rows(), s.row));
    if (s.kernel != nullptr) {
        const subject& chosen = entry_named(subjects(), s.kernel);
        if (chosen.type != s.type) throw std::invalid_argument("that kernel is for another type");
        tuning = detail::with_method(tuning, *chosen.by);
    }
    if (s.portable) tuning = detail::with_portable_bits(tuning);
    if (s.blocks.mc > 0 || s.blocks.kc > 0 || s.blocks.nc > 0)
        tuning = detail::with_blocksizes(tuning, s.input_type(), s.blocks);
    if (s.caches.l1 > 0) tuning.caches.l1 = s.caches.l1;
    if (s.caches.l2 > 0) tuning.caches.l2 = s.caches.l2;
    if (s.caches.l3 > 0) tuning.caches.l3 = s.caches.l3;
    draw_thresholds(tuning.planner, s.order_thresholds, true);
    draw_thresholds(tuning.planner, s.speed_thresholds, false);
    return tuning;
}

detail::tuned_method method_of(const scenario& s) {
    return config_of(s).methods_for(s.input_type(), s.input_type()).first();
}

bool multiplies_bf16_pairs(const scenario& s) {
    return s.type == element::bf16 && method_of(s).by->order == detail::sum_order::own;
}

}  // namespace pentad::test
