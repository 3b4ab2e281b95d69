#include "bench/check/product_checker.hpp"

#include <cmath>
#include <pentad/bfloat16.hpp>

#include "bench/check/guarded.hpp"
#include "bench/random.hpp"
#include "bench/text.hpp"
#include "config/registry.hpp"
#include "frame/loops/engine.hpp"
#include "frame/loops/prepack.hpp"
#include "frame/weights/linear.hpp"

namespace pentad::bench {
namespace {

using namespace detail;

/// A case says what is wrong, if anything.
struct named_case {
    std::string name;
    std::function<std::string()> run;
};

std::optional<kernel_fault> first_fault(const rule& tested, const std::vector<named_case>& cases) {
    const auto attempt = [&](std::size_t i) -> std::optional<violation> {
        set_watchdog(patience_seconds);
        const std::string wrong = cases[i].run();
        return wrong.empty() ? std::nullopt : std::optional(violation{&tested, wrong});
    };
    const auto failed = first_failure({cases.size(), attempt, [](const void*) { return std::nullopt; }});
    if (!failed) return std::nullopt;
    return fault_of(*failed->found.broken,
                    join("Smallest failing case: ", cases[failed->index].name, ".\n", failed->found.detail));
}

/// Whole numbers, whose sums are exact in any order. They end at an unreadable page.
class whole_numbers {
public:
    whole_numbers(operand shape, random_numbers& random)
        : described(shape), memory_(shape.rows * shape.cols * shape.type.bytes) {
        std::byte* const data = memory_.end() - shape.rows * shape.cols * shape.type.bytes;
        described.data = data;
        for (index_t i = 0; i < shape.rows * shape.cols; ++i) {
            const auto x =
                static_cast<int>(std::floor((shape.type.is_integer ? 128 : 32) * random.signed_unit()));
            values_.push_back(x + (shape.is_unsigned ? 128 : 0));
            if (shape.type.is_integer) data[i] = static_cast<std::byte>(values_.back());
            else reinterpret_cast<bfloat16*>(data)[i] = to_bfloat16(static_cast<float>(x));
        }
    }

    index_t operator()(index_t i, index_t j) const {
        return values_[i * described.rs + j * described.cs] - described.zero_point;
    }

    operand described;

private:
    guarded memory_;
    std::vector<int> values_;
};

enum class layout : std::uint8_t { rows, columns, prepacked };

/// The bits of `variant` choose the signedness of A and of B, and whether there are zero points.
template <class Sum>
std::string thin_product(const config& tuning, const method& by, layout of_a, std::array<index_t, 3> extents,
                         unsigned variant) {
    const auto [m, n, k] = extents;
    const auto has = [&](unsigned bit) { return by.sum.is_integer && (variant & bit) != 0; };
    random_numbers random(variant + 1);
    const whole_numbers a({.rows = m,
                           .cols = k,
                           .rs = of_a == layout::rows ? k : 1,
                           .cs = of_a == layout::rows ? 1 : m,
                           .type = by.a.type,
                           .is_unsigned = has(1),
                           .zero_point = has(4) ? 3 : 0},
                          random);
    const whole_numbers b({.rows = k,
                           .cols = n,
                           .rs = 1,
                           .cs = k,
                           .type = by.b.type,
                           .is_unsigned = has(2),
                           .zero_point = has(4) ? 101 : 0},
                          random);
    std::vector<Sum> c(m * n, 7);
    problem p = {operation::gemm, by.sum, a.described, b.described, operand_of<Sum>({c.data(), 1, m}, m, n),
                 Sum{1},          Sum{1}};

    const prepacker whole(p.a, tuning.methods_for(by.a.type, by.b.type).first(), tuning);
    const guarded panels(whole.bytes());
    prepacked packed;
    if (of_a == layout::prepacked) p.a = whole.pack_into(panels.begin(), packed);
    const resources r = {.tuning = &tuning, .forced = {.route = path::thin}};
    execute(p, make_plan(p, r), r, nullptr);

    for (index_t j = 0; j < n; ++j)
        for (index_t i = 0; i < m; ++i) {
            index_t wanted = 7;
            for (index_t q = 0; q < k; ++q) wanted += a(i, q) * b(q, j);
            if (c[i + j * m] != static_cast<Sum>(wanted))
                return join("C(", i, ", ", j, ") is ", c[i + j * m], ", but should be ", wanted, ".\n");
        }
    return {};
}

std::vector<float> rounded_layer(const weight_set& kernels, const gguf_format& format, index_t tokens) {
    constexpr index_t outputs = 37;
    const index_t inputs = format.elements == weight_block ? 7 * weight_block : format.elements;
    random_numbers random(1);
    // Without this bit in its upper byte, a 16-bit scale is finite.
    std::vector<std::uint8_t> shipped(outputs * inputs / format.elements * format.bytes);
    for (std::size_t i = 0; i < shipped.size(); ++i)
        shipped[i] = static_cast<unsigned>(128 + 128 * random.signed_unit()) & (i % 2 == 0 ? 0xffU : 0xbfU);
    std::vector<float> x(tokens * inputs);
    for (float& each : x) each = static_cast<float>(random.signed_unit());

    config tuning = automatic_config();
    tuning.planner.matrix_unit_min_tokens = 0;
    const packed_weights w(source_of(format, outputs, inputs, shipped.data()), kernels,
                           {tuning, {}, nullptr});
    std::vector<float> y(tokens * outputs);
    const linear_call call = {.x = operand_of<float>({x.data(), inputs, 1}, tokens, inputs),
                              .y = operand_of<float>({y.data(), outputs, 1}, tokens, outputs),
                              .w = &w,
                              .may_round = true};
    execute(call, plan_linear(call, {&tuning}), {&tuning}, nullptr);
    return y;
}

std::string difference_on_unit(const weight_set& kernels, const gguf_format& format, index_t tokens) {
    const std::vector<float> found = rounded_layer(kernels, format, tokens);
    const std::vector<float> wanted = rounded_layer(*kernels.without_unit, format, tokens);
    for (std::size_t i = 0; i < found.size(); ++i)
        if (found[i] != wanted[i] && !(std::isnan(found[i]) && std::isnan(wanted[i])))
            return join("Element ", i, " of Y is ", found[i], ", but ", kernels.without_unit->name, " gives ",
                        wanted[i], ".\n");
    return {};
}

/// Each row of A and column of B has a scale of its own.
template <class T>
std::string normwise_product(const resources& r, bool transposes) {
    constexpr index_t m = 211, n = 45, k = 77;
    random_numbers random(1);
    const auto fill = [&](const guarded& memory, index_t lines, bool along_k) {
        const strided<T> x = {reinterpret_cast<T*>(memory.end()) - lines * k, along_k ? k : 1,
                              along_k ? 1 : lines};
        for (index_t i = 0; i < lines * k * parts<T>; ++i) {
            reinterpret_cast<real_t<T>*>(x.at(i % lines, i / lines % k))[i / (lines * k)] =
                static_cast<real_t<T>>((random.below(5) - 2) * (1 << i % lines % 3));
        }
        return x.template as<const T>();
    };
    const guarded a_memory(m * k * sizeof(T));
    const guarded b_memory(n * k * sizeof(T));
    const strided<const T> a = fill(a_memory, m, transposes);
    const strided<const T> b = fill(b_memory, n, !transposes).transposed();
    std::vector<T> c(m * n, 7);
    const problem p = problem_of<T>({m, n, k, a, b, {c.data(), 1, m}, T{1}, T{1}});
    if (execute(p, make_plan(p, r), r, nullptr) != path::normwise) return "It took the ordinary method.\n";

    for (index_t j = 0; j < n; ++j)
        for (index_t i = 0; i < m; ++i) {
            T wanted = 7;
            for (index_t q = 0; q < k; ++q) wanted += *a.at(i, q) * *b.at(q, j);
            if (c[i + j * m] != wanted)
                return join("C(", i, ", ", j, ") is off by ", std::abs(c[i + j * m] - wanted), ".\n");
        }
    return {};
}

}  // namespace

std::optional<kernel_fault> check_normwise(const normwise_set& kernels, bool paired) {
    config tuning = automatic_config();
    tuning.allows_normwise = true, tuning.normwise = &kernels;
    tuning.planner.spare_adders = paired ? 1 : 0, tuning.planner.normwise_min_extent = 2;
    std::vector<named_case> cases;
    for (std::int8_t levels = 0; levels <= most_strassen_levels; ++levels)
        for (const input_type& input : std::span(input_types).first(kernels.plain.size()))
            for (const bool transposes : {false, true})
                cases.push_back(
                    {join(input.label, "gemm ", transposes ? "TT" : "NN", " at level ", index_t{levels}),
                     [=, &tuning] {
                         const resources r = {.tuning = &tuning, .forced = {.strassen_levels = levels}};
                         return with_blas_type(
                             input.type, [&]<class T>(T) { return normwise_product<T>(r, transposes); });
                     }});
    return first_fault(rules::terms, cases);
}

std::optional<kernel_fault> check_thin_tiles(const method& kernel) {
    if (kernel.thin.pack == nullptr) return std::nullopt;
    const config tuning = with_method(automatic_config(), kernel);
    const auto product = kernel.sum.is_integer ? thin_product<std::int32_t> : thin_product<float>;
    const offered_tiles offers = offers_of(kernel);
    const std::tuple<bool, layout, const char*> layouts[] = {
        {offers.thin_by_rows, layout::rows, "by rows"},
        {offers.thin_by_columns, layout::columns, "by columns"},
        {offers.thin_by_panels, layout::prepacked, "prepacked"}};
    std::vector<named_case> cases;
    for (const index_t n : {1, 2, 3, 4, 16, 17, kernel.thin.most_cols})
        for (const index_t k : {3, 64, 131, 1100})
            for (const auto& [is_offered, of_a, name] : layouts)
                for (unsigned variant = 0; is_offered && variant < (k == 131 ? 8 : 1); ++variant) {
                    const index_t m = n + (k == 3 ? 1 : 69);
                    cases.push_back({join("m = ", m, ", n = ", n, ", k = ", k, ", A ", name),
                                     [=, &tuning, &kernel, of_a = of_a] {
                                         return product(tuning, kernel, of_a, {m, n, k}, variant);
                                     }});
                }
    return first_fault(rules::thin, cases);
}

std::optional<kernel_fault> check_weights_on_unit(const weight_set& kernels) {
    std::vector<named_case> cases;
    for (const index_t tokens : {1, 16, 17, 32})
        for (const gguf_format& format : gguf_formats())
            if (kernels.multiply_rounded[static_cast<int>(format.layout)] != nullptr)
                cases.push_back({join(format.name, " with ", tokens, " tokens"), [&kernels, &format, tokens] {
                                     return difference_on_unit(kernels, format, tokens);
                                 }});
    return first_fault(rules::unit_bits, cases);
}

}  // namespace pentad::bench
