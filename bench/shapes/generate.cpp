#include "bench/shapes/generate.hpp"

#include <algorithm>
#include <cmath>

#include "bench/random.hpp"
#include "bench/text.hpp"

namespace pentad::bench {

std::vector<shape> demonstration_shapes() {
    std::vector<shape> shapes;
    for (const char* line : {
             "sgemm TN 768 128 768",     // BERT-base: a projection of 128 tokens
             "sgemm TN 3072 128 768",    // its feed-forward layer
             "sgemm TN 128 128 64",      // one attention head's scores
             "sgemm TN 4096 1 4096",     // a 7B language model: one token
             "sgemm TN 32000 8 512",     // a translation model's output layer
             "sgemm NN 12544 64 147",    // ResNet-50: the first convolution
             "sgemm NN 196 256 2304",    // a 3 x 3 convolution in its fourth stage
             "dgemm NN 1936 1936 64",    // LU: the trailing update
             "dtrsm LLNU 64 1936",       // its block row
             "dsyrk LN 64 1024",         // Cholesky: the diagonal block
             "dgemm NT 936 64 1024",     // its panel
             "dtrsm RLTN 936 64",        // and the panel's solve
             "dgemm TN 1968 32 1968",    // QR: applying a block of reflectors
             "dtrmm RLNU 1968 32",       //
             "dgemm NT 1968 1968 32",    //
             "dsyr2k LN 1000 32",        // reduction to tridiagonal form
             "zgemm NN 936 936 64",      // complex LU
             "dgemm NN 8 8 8",           // a spectral element
             "dgemm NN 23 23 23",        // block-sparse chemistry
             "sgemm NN 2000 2000 2000",  // large squares
             "dgemm NN 1500 1500 1500",
         })
        shapes.push_back(parse_shape(line));
    return shapes;
}

std::vector<shape> random_shapes(int count, std::uint64_t seed) {
    constexpr double largest = 2000;
    random_numbers random(seed);
    std::vector<shape> shapes(count);
    for (shape& call : shapes) {
        call.type = static_cast<element>(random.below(4));
        for (char& flag : call.flags) flag = "NTC"[random.below(is_complex(call.type) ? 3 : 2)];
        for (index_t* size : {&call.m, &call.n, &call.k})
            *size = static_cast<index_t>(std::pow(largest + 1, random.unit()));
    }
    return shapes;
}

std::vector<index_t> sweep_sizes(std::string_view ranges) {
    constexpr std::size_t most_sizes = 100'000;
    std::vector<index_t> sizes;
    for (const std::string& range : split(lower_case(ranges), ", ")) {
        const std::vector<std::string> parts = split(range, ":");
        if (parts.empty() || parts.size() > 3)
            throw input_error(join(in_quotes(range), " is not FIRST:LAST[:STEP]"));
        const index_t first = parse_size(parts[0]);
        const index_t last = parts.size() > 1 ? parse_size(parts[1]) : first;
        index_t step = 1;
        double factor = 1;
        if (parts.size() == 3 && parts[2].starts_with('x')) {
            char* end = nullptr;
            factor = std::strtod(&parts[2][1], &end);
            if (*end != '\0' || !(factor > 1) || factor > 1e6)
                throw input_error(join(in_quotes(parts[2]), " is not a factor above 1, such as x1.5"));
        } else if (parts.size() == 3) {
            step = parse_size(parts[2]);
        }
        if (first < 1 || last < first || step < 1)
            throw input_error(join(in_quotes(range), " must rise from at least 1, in steps of at least 1"));
        for (index_t size = first; size <= last;
             size = std::max<index_t>(size + step, std::llround(size * factor))) {
            if (sizes.size() == most_sizes)
                throw input_error(join("it has more than ", most_sizes, " sizes"));
            sizes.push_back(size);
        }
    }
    if (sizes.empty()) throw input_error("it has no sizes");
    std::ranges::sort(sizes);
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    return sizes;
}

}  // namespace pentad::bench
