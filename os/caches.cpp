#include "os/caches.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <string_view>

#include "os/files.hpp"

namespace pentad::os {
namespace {

/// Removes a number from the start of `text`, with the character after it. Zero if there is none.
std::int64_t take_number(std::string_view& text) {
    int number = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    text.remove_prefix(std::min(static_cast<std::size_t>(end - text.data()) + 1, text.size()));
    return std::max(number, 0);
}

/// How many CPUs a list such as "0-3,8" names.
std::int64_t count_in(std::string_view list) {
    std::int64_t count = 0;
    while (!list.empty()) {
        const bool is_range = list.find('-') < list.find(',');
        const std::int64_t first = take_number(list);
        count += is_range ? take_number(list) - first + 1 : 1;
    }
    return count;
}

/// What the kernel says of one CPU. Each text lasts until the next is read.
class cpu_folder {
public:
    cpu_folder(const char* root, int cpu) : root_(root), cpu_(cpu) {}

    std::string_view of_cache(int index, const char* name) {
        std::snprintf(path_.data(), path_.size(), "%s%s%d/cache/index%d/%s", root_, all_cpus, cpu_, index,
                      name);
        return read_file(path_.data(), text_);
    }

    std::int64_t number_of_cache(int index, const char* name) {
        std::string_view text = of_cache(index, name);
        return take_number(text);
    }

    /// Efficiency cores share one L2 between several.
    std::int64_t cores_sharing(int index) {
        const std::int64_t cpus = count_in(of_cache(index, "shared_cpu_list"));
        if (cpus <= 1) return 1;
        std::snprintf(path_.data(), path_.size(), "%s%s%d/topology/thread_siblings_list", root_, all_cpus,
                      cpu_);
        const std::int64_t cpus_in_core = std::max<std::int64_t>(count_in(read_file(path_.data(), text_)), 1);
        return std::max<std::int64_t>(cpus / cpus_in_core, 1);
    }

private:
    static constexpr const char* all_cpus = "/sys/devices/system/cpu/cpu";

    const char* root_;
    int cpu_;
    std::array<char, 512> path_{}, text_{};
};

}  // namespace

cache_bytes caches_of(int cpu, const char* root) noexcept {
    cpu_folder folder(root, cpu);
    // Each file takes ten microseconds, so this leans on their order: from the innermost cache out, with that
    // for data before that for instructions. Only L1 comes in two parts, if any does.
    const int l2 = folder.number_of_cache(2, "level") == 2 ? 2 : 1;
    const auto bytes = [&](int index) {
        return folder.number_of_cache(index, "size") * 1024;
    };  // as in "512K"
    if (l2 == 1 && folder.number_of_cache(1, "level") != 2) return {.l1 = bytes(0)};
    return {bytes(0), bytes(l2) / folder.cores_sharing(l2), bytes(l2 + 1)};
}

}  // namespace pentad::os
