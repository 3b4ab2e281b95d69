#include "testsuite/support/effort.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace pentad::test {

double setting(const char* name, double otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stod(text) : otherwise;
}

std::string current_test_name() { return testing::UnitTest::GetInstance()->current_test_info()->name(); }

double effort() {
    static const char* const text = std::getenv("PENTAD_TEST_EFFORT");
    static const double share = text != nullptr && std::string_view(text) == "quick"
                                    ? quick_effort
                                    : setting("PENTAD_TEST_EFFORT", 1);
    return share;
}

bool is_chosen(std::uint64_t lot) {
    return static_cast<double>(random_source(lot).bits()) * 0x1p-64 <= effort();
}

random_source random_for_this_test() {
    auto seed = static_cast<std::uint64_t>(setting("PENTAD_TEST_SEED", 0));
    for (const char letter : current_test_name())
        seed = random_source(seed + static_cast<unsigned char>(letter)).bits();
    return random_source(seed);
}

}  // namespace pentad::test
