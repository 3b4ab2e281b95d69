// What `--kernel` stands for.
#pragma once

#include <algorithm>

#include "bench/kernels.hpp"
#include "frame/api/internal.hpp"

namespace pentad::bench {

/// Null unless a set of kernels for levels 1 and 2 has this name.
const detail::vector_set* vector_set_named(std::string_view name);

class kernel_choice {
public:
    /// A built-in kernel's name, or a shared object. When it is empty, nothing is chosen.
    explicit kernel_choice(const std::string& name_or_path);

    /// The default context, with the chosen kernels in place of its own.
    const context& where() const { return where_; }
    const detail::config& tuning() const { return detail::config_of(where_); }
    const std::vector<element>& types() const { return types_; }

    /// Calls visit(kernel) for each chosen one, or else for each built-in one.
    template <class Visit>
    void for_each(const Visit& visit) const {
        if (types_.empty()) return for_each_builtin_kernel(visit);
        for_each_type([&]<class T>(T, element type) {
            if (std::ranges::count(types_, type) > 0) visit(method_of<T>(*tuning().template first<T>().by));
        });
    }

private:
    context where_;
    std::vector<element> types_;
};

}  // namespace pentad::bench
