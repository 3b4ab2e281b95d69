// Makes one call to a kernel amid guard pages, and judges what it did.
#pragma once

#include <cfenv>
#include <cstring>
#include <optional>

#include "bench/check/guarded.hpp"
#include "bench/check/tile_data.hpp"
#include "bench/check/trial.hpp"
#include "bench/panels.hpp"
#include "bench/text.hpp"
#include "kernels/unit_hold.hpp"

namespace pentad::bench {

template <class T>
class test_bed {
public:
    using sum = detail::sum_t<T>;

    explicit test_bed(const method_of<T>& kernel)
        : kernel_(kernel),
          a_(panel_layout<T>::of_a(kernel)),
          b_(panel_layout<T>::of_b(kernel)),
          frame_(frame_bytes()),
          columns_(kernel.mr * sizeof(sum), kernel.nr + 1) {
        try {
            constexpr std::size_t span = (std::size_t{1} << 31U) * sizeof(sum);
            if (kernel.nr > 1)
                far_columns_.emplace(kernel.mr * sizeof(sum), kernel.nr, span / (kernel.nr - 1));
        } catch (const std::bad_alloc&) {
            far_columns_.reset();  // the address space is limited, so nearer columns stand in
        }
    }

    std::optional<violation> attempt(const tile_case& call) {
        if (!data_ || data_->panels() != call.panels) data_.emplace(kernel_.mr, kernel_.nr, call.panels);
        if (call.tests == &rules::edge_rounding) record_full_tile(call);
        const tile_args<sum> tile = prepare(call);
        (void)std::feclearexcept(FE_ALL_EXCEPT);
        run(tile);
        if (call.tests == &rules::flags && std::fetestexcept(FE_INVALID) != 0)
            return violation{&rules::flags,
                             "It raised the invalid flag, as Inf times a padding zero does.\n"};
        if (a_.was_written() || b_.was_written())
            return violation{&rules::constant_panels,
                             join("It changed the panel of ", a_.was_written() ? "A" : "B", ".\n")};
        return judge(call, tile);
    }

    /// What a fault at `address` means, if it lies in a guard page.
    std::optional<violation> blame(const void* address) const {
        const auto* byte = static_cast<const std::byte*>(address);
        if (hints_.surrounds(address))
            return violation{&rules::hints, "It crashed on a hint that points at unreadable memory.\n"};
        for (const panel* side : {&a_, &b_})
            if (side->memory.surrounds(address))
                return violation{
                    &rules::panel_bounds,
                    join("It crashed ", byte < side->memory.begin() ? "before the start" : "past the end",
                         " of the panel of ", side == &a_ ? "A" : "B", ".\n")};
        if (frame_.surrounds(address) || columns_.surrounds(address) ||
            (far_columns_ && far_columns_->surrounds(address)))
            return violation{&rules::tile_bounds, "It crashed on an unreadable page beside the tile.\n"};
        return std::nullopt;
    }

private:
    static constexpr int canary = 0x3b;  // as any type a small number, which adding a sum would change
    static constexpr index_t border = 2;

    struct panel {
        explicit panel(panel_layout<T> side) : layout(side), memory(side.bytes(longest_k)) {}

        const std::byte* pack(std::vector<T> source, index_t extent, const tile_case& call,
                              bool is_unsigned) {
            if constexpr (std::is_integral_v<T>)
                for (T& x : source) x = static_cast<T>(is_unsigned ? x + 128 : x);
            const std::size_t bytes = layout.bytes(call.panels.k);
            start = call.place == placement::after_guard ? memory.begin() : memory.end() - bytes;
            std::memset(start, 0xff, bytes);  // NaN, in case the slack in the last cache line is used
            layout.pack({start, {source.data(), 1, extent}, extent, call.panels.k, is_unsigned});
            original.assign(start, start + bytes);
            return start;
        }
        bool was_written() const { return std::memcmp(start, original.data(), original.size()) != 0; }

        panel_layout<T> layout;
        guarded memory;
        std::byte* start = nullptr;
        std::vector<std::byte> original;
    };

    index_t frame_ld() const { return kernel_.mr + 2 * border + 1; }
    std::size_t frame_bytes() const { return frame_ld() * (kernel_.nr + 2 * border) * sizeof(sum); }

    /// C's first element and its leading dimension.
    std::pair<std::byte*, index_t> place_c(const tile_case& call) const {
        std::byte* inside_frame = frame_.begin() + (border * frame_ld() + border) * sizeof(sum);
        const guarded& columns =
            call.place == placement::far_apart && far_columns_ ? *far_columns_ : columns_;
        const auto ldc = static_cast<index_t>(columns.stride() / sizeof(sum));
        switch (call.place) {
            case placement::framed: return {inside_frame, frame_ld()};
            case placement::tight: return {inside_frame + sizeof(detail::real_t<sum>), call.m};
            case placement::before_guard: return {columns.end() - call.m * sizeof(sum), ldc};
            default: return {columns.begin(), ldc};
        }
    }

    tile_args<sum> prepare(const tile_case& call) {
        const panel_case& panels = call.panels;
        std::vector<T> a;
        std::vector<T> b;
        for (index_t p = 0; p < panels.k; ++p) {
            for (index_t i = 0; i < call.m; ++i) a.push_back(data_->a(i, p));
            for (index_t j = 0; j < call.n; ++j) b.push_back(data_->b(j, p));
        }
        const auto [c, ldc] = place_c(call);
        auto tile = tile_of<sum>(
            call.m, call.n, panels.k, a_.pack(std::move(a), call.m, call, panels.unsigned_a),
            b_.pack(std::move(b), call.n, call, panels.unsigned_b), reinterpret_cast<sum*>(c), ldc);
        tile.alpha = tile_data<T>::template narrow<sum>(call.alpha);
        tile.beta = tile_data<T>::template narrow<sum>(call.beta);
        if constexpr (detail::is_complex<T>) tile.conj_a = panels.conj_a, tile.conj_b = panels.conj_b;
        if constexpr (std::is_integral_v<T>) tile.a_zero = panels.a_zero, tile.b_zero = panels.b_zero;

        std::memset(frame_.begin(), canary, frame_bytes());
        for (index_t j = 0; j < call.n; ++j)
            for (index_t i = 0; i < call.m; ++i) tile.c[i + j * ldc] = data_->c(i, j);
        return tile;
    }

    void run(const tile_args<sum>& tile) const {
        const std::byte* nowhere = hints_.begin();
        detail::unit_hold unit(kernel_);
        set_watchdog(patience_seconds);
        unit.enter();
        kernel_.tiles.run(tile, {nowhere, nowhere, nowhere, kernel_.mr, kernel_.nr, kernel_.mr});
        set_watchdog(0);
    }

    void record_full_tile(tile_case call) {
        call.m = kernel_.mr;
        call.n = kernel_.nr;
        const tile_args<sum> tile = prepare(call);
        run(tile);
        full_tile_.clear();
        for (index_t j = 0; j < tile.n; ++j)
            for (index_t i = 0; i < tile.m; ++i) full_tile_.push_back(tile.c[i + j * tile.ldc]);
    }

    /// What element (i, j) should have been, if it is wrong.
    std::optional<typename tile_data<T>::exact> correction(const tile_case& call, sum result, index_t i,
                                                           index_t j) const {
        if (call.tests != &rules::edge_rounding && call.tests != &rules::order) {
            if (data_->is_close(result, call, i, j)) return std::nullopt;
            return data_->expected(call, i, j);
        }
        sum wanted = result;
        if (call.tests == &rules::edge_rounding) wanted = full_tile_[i + j * kernel_.mr];
        else if constexpr (!is_low_precision<T>) wanted = data_->in_order(call, i, j);
        if (wanted == result) return std::nullopt;
        return tile_data<T>::widen(wanted);
    }

    static std::string describe(typename tile_data<T>::exact x) {
        const int digits = sizeof(detail::real_t<sum>) == sizeof(double) ? 17 : 9;
        return format(detail::is_complex<T> ? "%.*Lg%+.*Lgi" : "%.*Lg", digits, std::real(x), digits,
                      std::imag(x));
    }

    static bool is_canary(const void* start, std::size_t bytes) {
        const auto* byte = static_cast<const unsigned char*>(start);
        return byte[0] == canary && std::memcmp(byte, byte + 1, bytes - 1) == 0;
    }

    std::optional<violation> judge(const tile_case& call, const tile_args<sum>& tile) const {
        std::string first_error;
        std::string drawing;
        for (index_t i = 0; i < kernel_.mr; ++i) {
            drawing += "   ";
            for (index_t j = 0; j < kernel_.nr; ++j) {
                if (i >= call.m || j >= call.n) {
                    const bool written =
                        call.place == placement::framed && !is_canary(tile.c + i + j * tile.ldc, sizeof(sum));
                    drawing += written ? " !" : " .";
                    continue;
                }
                sum& result = tile.c[i + j * tile.ldc];
                const auto wanted = correction(call, result, i, j);
                drawing += wanted ? " X" : " o";
                if (wanted && first_error.empty())
                    first_error = join("C(", i, ", ", j, ") is ", describe(tile_data<T>::widen(result)),
                                       ", but should be ", describe(*wanted), ".\n");
                std::memset(static_cast<void*>(&result), canary, sizeof(sum));
            }
            drawing += '\n';
        }
        drawing += "    (o right, X wrong, . outside the tile, ! outside and written)\n";
        if (!is_canary(frame_.begin(), frame_bytes()))
            return violation{&rules::tile_bounds, "It wrote outside the tile.\n" + drawing};
        if (!first_error.empty()) return violation{call.tests, first_error + drawing};
        return std::nullopt;
    }

    const method_of<T>& kernel_;
    panel a_, b_;
    guarded frame_, columns_, hints_{0};
    std::optional<guarded> far_columns_;
    std::optional<tile_data<T>> data_;
    std::vector<sum> full_tile_;
};

}  // namespace pentad::bench
