#include "bench/command/kernel_choice.hpp"

#include <unistd.h>

#include "bench/input_error.hpp"
#include "bench/text.hpp"
#include "config/registry.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::bench {

const detail::vector_set* vector_set_named(std::string_view name) {
    for (const detail::vector_set* each : detail::vector_catalog())
        if (each->name == name) return each;
    return nullptr;
}

kernel_choice::kernel_choice(const std::string& name_or_path) {
    if (name_or_path.empty()) return;
    if (vector_set_named(name_or_path) != nullptr)
        throw input_error(name_or_path +
                          " is for levels 1 and 2, so only check takes it; PENTAD_CONFIG puts it to use");
    const detail::config& usual = detail::default_config();
    std::string names;
    for_each_type([&]<class T>(T, element type) {
        for (const detail::method* kernel : detail::catalog()) {
            if (kernel->a.type != detail::type_of<T>) continue;
            names += join(' ', kernel->name);
            if (kernel->name != name_or_path) continue;
            if (detail::is_runnable(kernel->needs) && !detail::is_granted(kernel->needs))
                throw input_error(name_or_path +
                                  " needs a matrix unit, which the system refuses this process");
            const bool is_usual = kernel == usual.first<T>().by;
            where_ = detail::make_context(is_usual ? usual : detail::with_method(usual, *kernel));
            types_ = {type};
        }
    });
    if (!types_.empty()) return;

    if (access(name_or_path.c_str(), F_OK) != 0)
        throw input_error(join(name_or_path, " is neither a file nor one of the built-in kernels:", names));
    // Given a bare name, the loader would search everywhere but here.
    const char* folder = name_or_path.find('/') == std::string::npos ? "./" : "";
    where_ = context({.providers = "pentad", .kernel_library = folder + name_or_path});
    for_each_type([&]<class T>(T, element type) {
        if (tuning().first<T>().by != usual.first<T>().by) types_.push_back(type);
    });
}

}  // namespace pentad::bench
