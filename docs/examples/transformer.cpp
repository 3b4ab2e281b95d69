// One encoder layer at the size of BERT-base: packed weights, attention as two batches, and a fused GELU.
// It is checked against plain loops in double precision.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <pentad/pentad.hpp>
#include <random>
#include <vector>

namespace {

using pentad::index_t;

constexpr index_t tokens = 128;
constexpr index_t heads = 12;
constexpr index_t head_size = 64;
constexpr index_t hidden = heads * head_size;
constexpr index_t inner = 4 * hidden;
constexpr float score_scale = 0.125F;  // 1 / sqrt(head_size)

/// Row-major.
template <class T>
struct table {
    index_t rows, cols;
    std::vector<T> values = std::vector<T>(static_cast<std::size_t>(rows * cols));

    auto view() { return pentad::row_major(values.data(), rows, cols); }
    auto view() const { return pentad::row_major(values.data(), rows, cols); }
    T* row(index_t i) { return values.data() + i * cols; }
    const T* row(index_t i) const { return values.data() + i * cols; }
};

table<float> random_table(index_t rows, index_t cols, float size, std::minstd_rand& random) {
    table<float> x = {rows, cols};
    std::uniform_real_distribution<float> uniform(-size, size);
    for (float& value : x.values) value = uniform(random);
    return x;
}

/// y = x W' + bias. W has one row for each output, as frameworks store it.
struct linear {
    table<float> weights, bias;
    pentad::packed<float> packed;

    linear(index_t inputs, index_t outputs, std::minstd_rand& random)
        : weights(random_table(outputs, inputs, 0.1F, random)),
          bias(random_table(1, outputs, 0.5F, random)),
          packed(pentad::pack_right(transposed(weights.view()))) {}
};

struct layer {
    linear qkv, mix, expand, contract;
};

template <class T>
void softmax_rows(table<T>& x) {
    for (index_t i = 0; i < x.rows; ++i) {
        const std::span<T> row(x.row(i), x.row(i + 1));
        const T largest = *std::max_element(row.begin(), row.end());
        T sum = 0;
        for (T& value : row) sum += value = std::exp(value - largest);
        for (T& value : row) value /= sum;
    }
}

template <class T>
void normalise_rows(table<T>& x) {
    for (index_t i = 0; i < x.rows; ++i) {
        const std::span<T> row(x.row(i), x.row(i + 1));
        T mean = 0;
        T variance = 0;
        for (const T value : row) mean += value / static_cast<T>(x.cols);
        for (const T value : row) variance += (value - mean) * (value - mean) / static_cast<T>(x.cols);
        for (T& value : row) value = (value - mean) / std::sqrt(variance);
    }
}

table<float> with_pentad(const layer& w, table<float> x) {
    table<float> qkv = {tokens, 3 * hidden};
    pentad::gemm(1, x.view(), w.qkv.packed, 0, fused(qkv.view(), {.bias = w.qkv.bias.values}));

    // A head is a block of columns, so the heads form a batch with no copying.
    const auto head_at = [](table<float>& all, index_t col) {
        return all.view().block(0, col, tokens, head_size);
    };
    table<float> scores = {heads * tokens, tokens};
    const auto all_scores = batched(scores.view().block(0, 0, tokens, tokens), tokens * tokens);
    pentad::gemm_batch(heads, score_scale, batched(head_at(qkv, 0), head_size),
                       batched(transposed(head_at(qkv, hidden)), head_size), 0, all_scores);
    softmax_rows(scores);
    table<float> attended = {tokens, hidden};
    pentad::gemm_batch(heads, 1, all_scores, batched(head_at(qkv, 2 * hidden), head_size), 0,
                       batched(head_at(attended, 0), head_size));

    // With beta = 1, the residual connection is part of the product.
    pentad::gemm(1, attended.view(), w.mix.packed, 1, fused(x.view(), {.bias = w.mix.bias.values}));
    normalise_rows(x);

    table<float> wide = {tokens, inner};
    pentad::gemm(1, x.view(), w.expand.packed, 0,
                 fused(wide.view(), {.bias = w.expand.bias.values, .activation = pentad::gelu}));
    pentad::gemm(1, wide.view(), w.contract.packed, 1, fused(x.view(), {.bias = w.contract.bias.values}));
    normalise_rows(x);
    return x;
}

/// Returns y + x W' + bias.
table<double> plus_linear(table<double> y, const table<double>& x, const linear& w) {
    for (index_t j = 0; j < y.cols; ++j) {
        for (index_t i = 0; i < y.rows; ++i) {
            y.row(i)[j] +=
                std::inner_product(x.row(i), x.row(i + 1), w.weights.row(j), double{w.bias.row(0)[j]});
        }
    }
    return y;
}

table<double> with_plain_loops(const layer& w, table<double> x) {
    const table<double> qkv = plus_linear({tokens, 3 * hidden}, x, w.qkv);
    table<double> attended = {tokens, hidden};
    for (index_t first = 0; first < hidden; first += head_size) {
        table<double> scores = {tokens, tokens};
        for (index_t i = 0; i < tokens; ++i) {
            const double* query = qkv.row(i) + first;
            for (index_t j = 0; j < tokens; ++j) {
                scores.row(i)[j] = score_scale * std::inner_product(query, query + head_size,
                                                                    qkv.row(j) + hidden + first, 0.0);
            }
        }
        softmax_rows(scores);
        for (index_t i = 0; i < tokens; ++i) {
            for (index_t j = 0; j < tokens; ++j) {
                for (index_t p = first; p < first + head_size; ++p)
                    attended.row(i)[p] += scores.row(i)[j] * qkv.row(j)[2 * hidden + p];
            }
        }
    }
    x = plus_linear(x, attended, w.mix);
    normalise_rows(x);
    table<double> wide = plus_linear({tokens, inner}, x, w.expand);
    for (double& value : wide.values) value *= std::erfc(-value / std::sqrt(2.0)) / 2;
    x = plus_linear(x, wide, w.contract);
    normalise_rows(x);
    return x;
}

}  // namespace

int main() {
    std::minstd_rand random(1);
    const layer w = {{hidden, 3 * hidden, random},
                     {hidden, hidden, random},
                     {hidden, inner, random},
                     {inner, hidden, random}};
    const table<float> x = random_table(tokens, hidden, 1, random);

    const table<float> fast = with_pentad(w, x);
    const table<double> plain = with_plain_loops(w, {tokens, hidden, {x.values.begin(), x.values.end()}});

    double squares = 0;
    for (std::size_t i = 0; i < plain.values.size(); ++i)
        squares += std::pow(fast.values[i] - plain.values[i], 2);
    const double error = std::sqrt(squares / (tokens * hidden));
    std::printf("root-mean-square difference from the plain layer: %.1e\n", error);
    return error < 1e-5 ? 0 : 1;  // the outputs have a variance of one
}
