#include "testsuite/loops/harness/subjects.hpp"

#include <cstring>

#include "config/registry.hpp"
#include "config/topology.hpp"
#include "kernels/catalog.hpp"
#include "testsuite/kernels/twins.hpp"
#include "testsuite/loops/harness/scalar_kernel.hpp"
#include "testsuite/loops/harness/verify.hpp"

namespace pentad::test {
namespace {

template <class T>
void add_subjects(std::vector<subject>& all, element type) {
    const auto add = [&](origin source, std::span<const gemm_kernel<T>* const> kernels) {
        for (const gemm_kernel<T>* kernel : kernels)
            if (detail::is_runnable(kernel->needs))
                all.push_back({type, source, kernel->name, kernel->mr, kernel->nr, kernel});
    };
    add(origin::catalog, detail::catalog<T>());
    // An emulator has nothing to learn from the twins, and they are slow there.
    if (!is_quick()) add(origin::twin, twins<T>());
    if constexpr (std::is_same_v<T, detail::sum_t<T>>) add(origin::scalar, scalar_kernels<T>());
}

template <class Entries>
const auto& entry_named(const Entries& entries, const char* name) {
    for (const auto& entry : entries)
        if (std::strcmp(entry.name, name) == 0) return entry;
    throw std::invalid_argument(std::string("no kernel or row here is named ") + name);
}

/// What a bfloat16 kernel has widened goes to the config's float kernel, which a row takes from the same
/// folder.
const gemm_kernel<float>& float_sibling(std::string name) {
    name.replace(name.rfind("bf16"), 4, "s");
    return *static_cast<const gemm_kernel<float>*>(entry_named(subjects(), name.c_str()).descriptor);
}

detail::config row_config(const char* name) {
    static const detail::config automatic = detail::automatic_config();
    if (name == nullptr) return automatic;
    const detail::config_row& row = entry_named(detail::config_rows(), name);
    const cpu_features features =
        detail::is_runnable(row.needs) ? detail::host_cpu().features : row.needs | row.may_use;
    return detail::make_config(row, features, detail::host_topology().caches);
}

}  // namespace

const std::vector<subject>& subjects() {
    static const std::vector<subject> all = [] {
        std::vector<subject> found;
        for (const element type :
             {element::s, element::d, element::c, element::z, element::bf16, element::i8})
            with_element_type(type, [&]<class T>(T) { add_subjects<T>(found, type); });
        return found;
    }();
    return all;
}

detail::config config_of(const scenario& s) {
    detail::config tuning = row_config(s.row);
    with_element_type(s.type, [&]<class T>(T) {
        if (s.kernel != nullptr) {
            const subject& chosen = entry_named(subjects(), s.kernel);
            if (chosen.type != s.type) throw std::invalid_argument("that kernel is for another type");
            const auto& kernel = *static_cast<const gemm_kernel<T>*>(chosen.descriptor);
            tuning = detail::with_kernel(tuning, kernel);
            if constexpr (std::is_same_v<T, bfloat16>)
                if (kernel.slots->row_panel != nullptr)
                    tuning = detail::with_kernel(tuning, float_sibling(s.kernel));
        }
        if (s.portable) tuning = detail::with_portable_bits(tuning);
        tuning = detail::with_blocksizes<T>(tuning, s.blocks);
    });
    if (s.caches.l1 > 0) tuning.caches.l1 = s.caches.l1;
    if (s.caches.l2 > 0) tuning.caches.l2 = s.caches.l2;
    if (s.caches.l3 > 0) tuning.caches.l3 = s.caches.l3;
    return tuning;
}

bool multiplies_bf16_pairs(const scenario& s) {
    return s.type == element::bf16 && config_of(s).get<bfloat16>().kernel->slots->a_format.group > 1;
}

}  // namespace pentad::test
