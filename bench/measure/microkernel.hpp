// One microkernel call whose operands stay in the L1 cache.
#pragma once

#include <vector>

#include <pentad/bfloat16.hpp>
#include <pentad/float16.hpp>

#include "bench/panels.hpp"
#include "bench/random.hpp"
#include "kernels/unit_hold.hpp"

namespace pentad::bench {

template <class T>
std::vector<T> random_elements(index_t count) {
    random_numbers random(1);
    std::vector<T> all(count);
    for (T& each : all) {
        const auto x = static_cast<float>(100 * random.signed_unit());
        if constexpr (std::is_same_v<T, bfloat16>) each = to_bfloat16(x);
        else if constexpr (std::is_same_v<T, float16>) each = to_float16(x);
        else if constexpr (detail::is_complex<T>) each = T(x, 1 - x);
        else each = static_cast<T>(x);
    }
    return all;
}

template <class T>
class resident_tile {
public:
    explicit resident_tile(const method_of<T>& kernel)
        : kernel_(kernel), unit_(kernel_), c_(index_t{kernel.mr} * kernel.nr) {
        const auto a = panel_layout<T>::of_a(kernel);
        const auto b = panel_layout<T>::of_b(kernel);
        index_t k = 512;
        while (k > 8 && a.bytes(k) + b.bytes(k) > panel_bytes) k -= 8;
        const std::vector<T> source = random_elements<T>(max_tile_extent * k);
        std::byte* b_panel = panels_.data() + a.bytes(k);
        a.pack({panels_.data(), {source.data(), 1, a.width}, a.width, k, false});
        b.pack({b_panel, {source.data(), k, 1}, b.width, k, false});
        tile_ = tile_of(a.width, b.width, k, panels_.data(), b_panel, c_.data(), a.width);
        next_ = {tile_.a, tile_.b, tile_.c, tile_.m, tile_.n, tile_.ldc};
    }

    void operator()() {
        unit_.enter();
        kernel_.tiles.run(tile_, next_);
    }
    index_t k() const { return tile_.k; }
    double flops() const { return (detail::is_complex<T> ? 8.0 : 2.0) * tile_.m * tile_.n * tile_.k; }

private:
    static constexpr std::size_t panel_bytes = std::size_t{24} * 1024;

    method_of<T> kernel_;
    detail::unit_hold unit_;
    pages panels_{panel_bytes};
    std::vector<detail::sum_t<T>> c_;
    tile_args<detail::sum_t<T>> tile_{};
    auxinfo_t next_{};
};

}  // namespace pentad::bench
