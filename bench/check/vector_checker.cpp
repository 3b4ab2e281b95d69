#include "bench/check/vector_checker.hpp"

#include <cstring>

#include "bench/check/guarded.hpp"
#include "bench/check/vector_kernel_call.hpp"
#include "bench/measure/verify.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

/// The longest run of a kernel's loop, in floats: eight chains of AVX-512 vectors.
constexpr index_t longest_run = 128;
/// Past every length at which a kernel changes its ways.
constexpr index_t longest_vector = 4231;

/// Each combination of the routine's flags.
std::vector<std::string> flags_of(const shape& call) {
    std::vector<std::string> all{""};
    for (const char role : call.kind->flags) {
        const std::string_view letters = role == 'u'             ? "LU"
                                         : role == 'd'           ? "NU"
                                         : is_complex(call.type) ? "NTCR"
                                                                 : "NT";
        std::vector<std::string> longer;
        for (const std::string& start : all)
            for (const char letter : letters) longer.push_back(start + letter);
        all = std::move(longer);
    }
    return all;
}

/// The smaller come first.
void add_sizes(std::vector<shape>& all, shape call) {
    const auto add = [&](index_t m, index_t n) {
        call.m = m, call.n = n;
        all.push_back(call);
    };
    const auto run = static_cast<index_t>(longest_run * sizeof(float) / input_bytes(call.type));
    if (call.level() == 1) {
        for (index_t m = 1; m <= run + 3; ++m) add(m, 1);
        for (const index_t m : {5 * run - 1, longest_vector}) add(m, 1);
    } else if (call.is_general() && !call.is_band()) {
        // Fifteen columns make one group of each width.
        for (index_t n = 1; n <= 17; ++n) add(3, n);
        for (index_t m = 1; m <= run + 1; ++m) add(m, 15);
    } else {
        // A triangle has columns of every length up to its order.
        if (call.is_band()) call.k = 5, call.kl = call.takes("kl") ? 2 : 0;
        for (const index_t n : {1, 2, 3, 4, 7, 13}) add(call.is_general() ? 7 : n, n);
        if (!call.is_band() && !call.is_packed() && call.flag('d') == 'N') add(run / 2 + 7, run / 2 + 7);
    }
}

std::vector<shape> vector_cases() {
    std::vector<shape> all;
    for (const element type : {element::s, element::d, element::c, element::z})
        for (const routine& kind : routines) {
            shape call{.type = type, .kind = &kind};
            if (call.level() == 3 || call.is_lapack() || kind.prefixes[static_cast<int>(type)].empty())
                continue;
            // These have no kernel of their own.
            if (call.takes("param") || call.routine_name() == "sdsdot") continue;
            for (const std::string& flags : flags_of(call)) {
                call.flags = flags;
                add_sizes(all, call);
            }
            if (!call.takes("beta") || (call.level() == 2 && kind.name != "gemv")) continue;
            for (const std::string& flags : flags_of(call))
                all.push_back({.type = type,
                               .kind = &kind,
                               .flags = flags,
                               .m = 23,
                               .n = call.level() == 1 ? 1 : 15,
                               .beta = 0});
        }
    return all;
}

struct layout {
    bool ends_at_guard;  // or else it starts at one
    index_t x_step, y_step;
    index_t padding;  // of each column
    const char* description;
};

/// The first is judged by the reference, and the others by the first.
constexpr std::array<layout, 4> layouts{{
    {true, 1, 1, 0, "an unreadable page after each operand"},
    {false, 1, 1, 0, "an unreadable page before each operand"},
    {true, 3, 1, 1, "steps of 3 and 1, and padded columns"},
    {false, -1, -2, 3, "steps of -1 and -2, and padded columns"},
}};

/// A copy of one operand between unreadable pages, with marks in its gaps.
class staged {
public:
    /// 'A', 'x' or 'y'.
    explicit staged(char name) : name_(name), memory_(3 * longest_vector * input_bytes(element::z)) {}

    placed copy_in(const operands& values, const layout& how) {
        const shape& call = values.call;
        pieces_ = 0;
        if (!call.takes({&name_, 1})) return {};
        const matrix& holder = values.holder_of(name_);
        const auto size = static_cast<index_t>(input_bytes(call.type));
        const bool has_columns = name_ == 'A' && !call.is_packed();
        index_t step = has_columns ? holder.size.rows + how.padding : 1;
        if (name_ != 'A' && takes_step(call, name_)) step = name_ == 'x' ? how.x_step : how.y_step;

        is_output_ = &holder == &values.c;
        source_ = static_cast<std::byte*>(values.start_of(name_));
        pieces_ = has_columns ? holder.size.cols : holder.size.rows;
        piece_bytes_ = has_columns ? holder.size.rows * size : size;
        stride_ = step * size;
        span_ = (pieces_ - 1) * std::abs(stride_) + piece_bytes_;
        lowest_ = how.ends_at_guard ? memory_.end() - span_ : memory_.begin();
        std::memset(lowest_, mark, span_);
        for (index_t i = 0; i < pieces_; ++i) {
            if (is_output_ && call.beta == 0) std::memset(piece(i), nan_byte, piece_bytes_);
            else std::memcpy(piece(i), source_ + i * piece_bytes_, piece_bytes_);
        }
        return {piece(0), step};
    }

    std::optional<violation> copy_out() {
        if (pieces_ == 0) return std::nullopt;
        for (index_t i = 0; i < pieces_; ++i) {
            std::byte* original = source_ + i * piece_bytes_;
            if (is_output_) std::memcpy(original, piece(i), piece_bytes_);
            else if (std::memcmp(original, piece(i), piece_bytes_) != 0)
                return violation{&rules::constant_inputs, join("It changed ", name_, ".\n")};
            std::memset(piece(i), mark, piece_bytes_);
        }
        if (std::memcmp(lowest_, lowest_ + 1, span_ - 1) == 0) return std::nullopt;
        return violation{&rules::operand_bounds, join("It wrote between the elements of ", name_, ".\n")};
    }

    std::optional<violation> blame(const void* address) const {
        if (!memory_.surrounds(address)) return std::nullopt;
        const char* side = static_cast<const std::byte*>(address) < memory_.begin() ? "before " : "after ";
        return violation{&rules::operand_bounds, join("It crashed on the page ", side, name_, ".\n")};
    }

private:
    static constexpr int mark = 0x3b, nan_byte = 0xff;

    std::byte* piece(index_t i) const { return lowest_ + (stride_ < 0 ? i + 1 - pieces_ : i) * stride_; }

    char name_;
    guarded memory_;
    bool is_output_ = false;
    std::byte *source_ = nullptr, *lowest_ = nullptr;
    index_t pieces_ = 0, piece_bytes_ = 0, stride_ = 0, span_ = 0;  // a piece is an element, or a column
};

class vector_bed {
public:
    explicit vector_bed(const detail::vector_set& kernels) : kernels_(kernels) {}

    /// The layouts of one shape come in their order.
    std::optional<violation> attempt(const shape& call, const layout& how) {
        std::optional<violation> found;
        if (&how != layouts.data()) {
            std::memcpy(values_->c.data(), before_.data(), before_.size());
            if ((found = run(how)) || result() == first_result_) return found;
            return violation{&rules::placement,
                             "The bits differ from those of contiguous operands that end at a page.\n"};
        }
        prepare(call);
        const std::string wrong = verify(*values_, [&] { found = run(how); });
        first_result_ = result();
        if (found || wrong.empty()) return found;
        return violation{call.beta == 0 ? &rules::unread_y : &rules::lengths, join("Here ", wrong, ".\n")};
    }

    std::optional<violation> blame(const void* address) const {
        for (const staged* each : {&a_, &x_, &y_})
            if (auto found = each->blame(address)) return found;
        return std::nullopt;
    }

private:
    void prepare(const shape& call) {
        operands& values = values_.emplace(call, 0);
        if (call.level() == 2 && call.kind->name != "gemv")
            values.scalars.set(0, static_cast<index_t>(scalar_name::beta), 1);
        // The last element either wins, or ties with an earlier one.
        if (call.does(action::search))
            values.b.set(call.m - 1, 0, call.m % 3 == 0 ? -clear_winner : 2.0 * clear_winner);
        before_ = result();
    }

    std::string result() const { return {values_->c.data<char>(), values_->c.bytes()}; }

    std::optional<violation> run(const layout& how) {
        const placed_operands at{a_.copy_in(*values_, how), x_.copy_in(*values_, how),
                                 y_.copy_in(*values_, how)};
        set_watchdog(patience_seconds);
        call_kernel(kernels_, *values_, at);
        for (staged* each : {&a_, &x_, &y_})
            if (auto found = each->copy_out()) return found;
        return std::nullopt;
    }

    const detail::vector_set& kernels_;
    staged a_{'A'}, x_{'x'}, y_{'y'};
    std::optional<operands> values_;
    std::string before_, first_result_;
};

}  // namespace

std::optional<kernel_fault> check_vector_set(const detail::vector_set& kernels) {
    const std::vector<shape> calls = vector_cases();
    vector_bed bed(kernels);
    const auto failed =
        first_failure({.cases = calls.size() * layouts.size(),
                       .attempt =
                           [&](std::size_t i) {
                               return bed.attempt(calls[i / layouts.size()], layouts[i % layouts.size()]);
                           },
                       .blame = [&](const void* address) { return bed.blame(address); }});
    if (!failed) return std::nullopt;
    return fault_of(*failed->found.broken,
                    join("Smallest failing case: ", calls[failed->index / layouts.size()].text(), ", with ",
                         layouts[failed->index % layouts.size()].description, ".\n", failed->found.detail));
}

}  // namespace pentad::bench
