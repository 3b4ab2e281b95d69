#include "bench/check/checker.hpp"
#include "bench/command/commands.hpp"
#include "bench/command/kernel_choice.hpp"
#include "bench/text.hpp"
#include "config/cpu.hpp"

namespace pentad::bench {

int check_command(const std::string& kernel) {
    int passed = 0;
    int failed = 0;
    int skipped = 0;
    kernel_choice(kernel).for_each([&](const auto& each) {
        print(format("%-28s %2d x %-2d  ", each.name, each.mr, each.nr));
        if (!detail::is_runnable(each.needs)) {
            ++skipped;
            print(join("skipped: this CPU lacks ",
                       detail::feature_names(detail::missing_features(each.needs)), '\n'));
        } else if (const auto fault = check_kernel(each)) {
            ++failed;
            print(replaced("FAILED\n" + fault->message.substr(0, fault->message.size() - 1), "\n", "\n  ") +
                  '\n');
        } else {
            ++passed;
            print("ok\n");
        }
    });
    print(join(passed, " passed, ", failed, " failed, ", skipped, " skipped\n"));
    return failed > 0 ? exit_failed : 0;
}

}  // namespace pentad::bench
