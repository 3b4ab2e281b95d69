#include "bench/check/checker.hpp"
#include "bench/check/product_checker.hpp"
#include "bench/check/vector_checker.hpp"
#include "bench/command/commands.hpp"
#include "bench/command/kernel_choice.hpp"
#include "bench/text.hpp"
#include "config/cpu.hpp"

namespace pentad::bench {
namespace {

struct outcomes {
    int passed = 0, failed = 0, skipped = 0;

    void add(const char* name, const std::string& kind, cpu_features needs,
             const std::function<std::optional<kernel_fault>()>& check) {
        print(format("%-28s %-7s  ", name, kind));
        if (!detail::is_runnable(needs)) {
            ++skipped;
            print(join("skipped: this CPU lacks ", detail::feature_names(detail::missing_features(needs)),
                       '\n'));
        } else if (!detail::is_granted(needs)) {
            ++skipped;
            print("skipped: the system refuses this process its matrix unit\n");
        } else if (const auto fault = check()) {
            ++failed;
            print(replaced("FAILED\n" + fault->message.substr(0, fault->message.size() - 1), "\n", "\n  ") +
                  '\n');
        } else {
            ++passed;
            print("ok\n");
        }
    }
};

}  // namespace

int check_command(const std::string& kernel) {
    outcomes all;
    const detail::vector_set* chosen = vector_set_named(kernel);
    if (chosen == nullptr)
        kernel_choice(kernel).for_each([&](const auto& each) {
            all.add(each.name, format("%2d x %-2d", each.mr, each.nr), each.needs, [&] {
                const auto fault = check_kernel(each);
                return fault ? fault : check_thin_tiles(each);
            });
        });
    for (const detail::vector_set* each : detail::vector_catalog())
        if (kernel.empty() || each == chosen)
            all.add(each->name, "vectors", each->needs, [&] { return check_vector_set(*each); });
    for (const detail::weight_set* each : detail::weight_catalog())
        if (kernel.empty() && each->without_unit != nullptr)
            all.add(each->name, "weights", each->needs, [&] { return check_weights_on_unit(*each); });
    for (const detail::normwise_set* each : detail::normwise_catalog())
        for (const detail::method* by : {each->plain.front(), each->paired.front()})
            if (kernel.empty() && by != nullptr)
                all.add(by->name, "terms", each->needs,
                        [&] { return check_normwise(*each, by != each->plain.front()); });
    print(join(all.passed, " passed, ", all.failed, " failed, ", all.skipped, " skipped\n"));
    return all.failed > 0 ? exit_failed : 0;
}

}  // namespace pentad::bench
