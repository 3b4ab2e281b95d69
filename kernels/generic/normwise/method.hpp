// Assembles the normwise methods of one instruction set.
#pragma once

#include "kernels/generic/normwise/magnitudes.hpp"
#include "kernels/generic/normwise/pack.hpp"
#include "kernels/generic/normwise/tiles.hpp"

namespace pentad::kernels {
namespace {

template <class Steps, class T>
constexpr normwise_method<T> make_normwise_method(const char* name) {
    using isa = typename Steps::isa;
    using real = real_t<T>;
    using tiles = normwise_tiles<Steps, T>;
    constexpr int mr = tiles::height;
    constexpr int nr = tiles::width;
    constexpr int lanes = widest<isa, T>::lanes;
    constexpr panel_format format = {sizeof(real), steps_in_group, Steps::pairs ? sizeof(real) : 0};
    return {make_method<real, real, real>(
                {.name = name,
                 .needs = isa::needs,
                 .mr = mr,
                 .nr = nr,
                 .lanes = lanes,
                 .a = {format},
                 .b = {format},
                 .order = Steps::pairs ? sum_order::winograd
                          : isa::fused ? sum_order::fused_chain
                                       : sum_order::unfused_chain,
                 .macs_per_cycle = multiply_add_units * lanes * Steps::macs_in_eight / 8},
                {}),
            &magnitudes<isa, T>::run, &sum_packer<isa, T, mr, Steps::pairs>::run,
            &sum_packer<isa, T, nr, Steps::pairs>::run, &tiles::run};
}

template <class Steps>
struct normwise_methods {
    normwise_method<float> s;
    normwise_method<double> d;
    normwise_method<cfloat> c;
    normwise_method<cdouble> z;

    constexpr explicit normwise_methods(const char* name)
        : s(make_normwise_method<Steps, float>(name)),
          d(make_normwise_method<Steps, double>(name)),
          c(make_normwise_method<Steps, cfloat>(name)),
          z(make_normwise_method<Steps, cdouble>(name)) {}

    constexpr std::array<const method*, 4> by_type() const { return {&s, &d, &c, &z}; }
};

}  // namespace
}  // namespace pentad::kernels
