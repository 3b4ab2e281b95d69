// Walks over element types and methods.
#pragma once

#include "bench/panels.hpp"
#include "bench/shapes/shape.hpp"
#include "config/config.hpp"
#include "kernels/catalog.hpp"

namespace pentad::bench {

/// Calls visit(T{}, its `element`) for each type that a config has methods for.
template <class Visit>
void for_each_type(const Visit& visit) {
    visit(float{}, element::s);
    visit(double{}, element::d);
    visit(detail::cfloat{}, element::c);
    visit(detail::cdouble{}, element::z);
    visit(bfloat16{}, element::bf16);
    visit(detail::int8{}, element::i8);
    visit(float16{}, element::f16);
}

/// Calls visit(method_of<T>) for each one in the catalog, runnable or not.
template <class Visit>
void for_each_builtin_kernel(const Visit& visit) {
    for_each_type([&]<class T>(T, element) {
        for (const detail::method* each : detail::catalog())
            if (each->a.type == detail::type_of<T>) visit(method_of<T>(*each));
    });
}

}  // namespace pentad::bench
