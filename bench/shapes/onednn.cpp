#include "bench/shapes/onednn.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

/// A valid product that no routine here computes, such as one of half-precision floats.
struct no_such_routine : input_error {
    using input_error::input_error;
};

struct tensor {
    std::string type = {};
    std::string tag = {};  // a letter for each dimension, the outermost first
};

/// A problem, and all that its line or its options add.
struct primitive {
    std::string problem;
    tensor source = {}, weights = {}, result = {};
    std::string direction = {};
    index_t minibatch = 0;  // if it replaces the problem's
};

/// The result is m x n, and each operand is stored by rows unless it says otherwise.
struct product {
    index_t m = 0, n = 0, k = 0, batch = 1;
    bool left_by_columns = false, right_by_columns = false, result_by_columns = false;
};

[[noreturn]] void refuse(const std::string& problem, const char* cause) {
    throw input_error(join(in_quotes(problem), ' ', cause));
}

constexpr const char* not_a_product =
    "is neither a matmul nor an inner product, such as 8x4:4x2 or mb8ic4oc2";

index_t times(index_t size, index_t factor) { return parse_size(join(size * factor)); }

const char* routine_for(const std::string& left, const std::string& right) {
    const auto is_byte = [](const std::string& type) { return type == "s8" || type == "u8"; };
    if (is_byte(left) && is_byte(right)) return "i8gemm";
    for (const auto& [type, name] : {std::pair{"f32", "sgemm"}, {"f64", "dgemm"}, {"bf16", "sbgemm"}})
        if (left == type && right == type) return name;
    throw no_such_routine(join("no routine here multiplies ", in_quotes(left), " by ", in_quotes(right)));
}

/// Whether the layout is a plain one with the first of these dimensions inside the second.
bool is_by_columns(const tensor& operand, std::size_t rows = 0) {
    const std::string& tag = operand.tag;
    if (tag == "io" || tag == "cn") return true;
    if (tag.find_first_not_of("abcdefghijklx") < tag.size()) return false;
    const std::size_t outer = tag.find(static_cast<char>('a' + rows + 1));
    const std::size_t inner = tag.find(static_cast<char>('a' + rows));
    return outer < inner && inner < tag.size();
}

/// Such as mb8_ic4oc2n"name".
class named_sizes {
public:
    named_sizes(const std::string& problem, std::string_view allowed) {
        for (std::size_t at = 0; (at = problem.find_first_not_of('_', at)) < problem.size();) {
            const std::size_t digits = std::min(problem.find_first_of("0123456789", at), problem.size());
            const std::string key = problem.substr(at, digits - at);
            const bool is_allowed = allowed.find(' ' + key + ' ') < allowed.size() && get(key, -1) < 0;
            if (!is_allowed && key.starts_with('n')) return;
            if (!is_allowed || digits == problem.size()) refuse(problem, not_a_product);
            at = std::min(problem.find_first_not_of("0123456789", digits), problem.size());
            sizes_.emplace_back(key, parse_size(problem.substr(digits, at - digits)));
        }
    }

    index_t get(const std::string& key, index_t otherwise) const {
        for (const auto& [name, size] : sizes_)
            if (name == key) return size;
        return otherwise;
    }

private:
    std::vector<std::pair<std::string, index_t>> sizes_;
};

product inner_product(const primitive& given) {
    const named_sizes sizes(given.problem, " mb ic id ih iw oc ");
    const index_t samples = given.minibatch > 0 ? given.minibatch : sizes.get("mb", 2);
    const index_t outputs = sizes.get("oc", -1);
    if (outputs < 0) refuse(given.problem, not_a_product);
    // A height that is left out is the depth, and a width the height.
    const index_t depth = sizes.get("id", 1), height = sizes.get("ih", depth),
                  width = sizes.get("iw", height);
    const index_t inputs = times(times(times(sizes.get("ic", 0), depth), height), width);

    const bool x = is_by_columns(given.source), w = is_by_columns(given.weights),
               y = is_by_columns(given.result);
    if (given.direction == "backward_data" || given.direction == "bwd_d")
        return {samples, inputs, outputs, 1, y, w, x};  // dX = dY W
    if (given.direction == "backward_weights" || given.direction.starts_with("bwd_w"))
        return {outputs, inputs, samples, 1, !y, x, w};  // dW = dY' X
    return {samples, outputs, inputs, 1, x, !w, y};      // Y = X W'
}

product matmul(const primitive& given) {
    const std::string& problem = given.problem;
    product sizes;
    std::size_t batch_rank = 0;
    if (is_digit(problem.front())) {
        const std::vector<std::string> tensors = split(problem.substr(0, problem.find_first_of("_n")), ":");
        if (tensors.size() < 2) refuse(problem, not_a_product);
        const std::vector<std::string> left = split(tensors[0], "x"), right = split(tensors[1], "x");
        if (left.size() == 2 && right.size() == 3)
            throw no_such_routine("no routine here multiplies in groups");
        if (left.size() < 2 || left.size() != right.size()) refuse(problem, not_a_product);
        batch_rank = left.size() - 2;
        if (left.back() != right[batch_rank]) refuse(problem, "has two different sizes for k");
        sizes = {parse_size(left[batch_rank]), parse_size(right.back()), parse_size(left.back())};
        for (std::size_t i = 0; i < batch_rank; ++i) {
            if (left[i] != right[i] && left[i] != "1" && right[i] != "1")
                refuse(problem, "has batches of two different sizes");
            sizes.batch = times(sizes.batch, parse_size(left[i] == "1" ? right[i] : left[i]));
        }
    } else {  // as oneDNN 1 wrote it
        const named_sizes named(problem, " b mb m n k ");
        const index_t batch = named.get("mb", named.get("b", -1));
        sizes = {named.get("m", -1), named.get("n", -1), named.get("k", -1), batch < 0 ? 1 : batch};
        if (std::min({sizes.m, sizes.n, sizes.k}) < 0) refuse(problem, not_a_product);
        batch_rank = batch < 0 ? 0 : 1;
    }
    sizes.left_by_columns = is_by_columns(given.source, batch_rank);
    sizes.right_by_columns = is_by_columns(given.weights, batch_rank);
    sizes.result_by_columns = is_by_columns(given.result, batch_rank);
    return sizes;
}

std::string call_for(const primitive& given) {
    const std::size_t channels = given.problem.find("ic");
    const bool is_inner = channels < given.problem.find('n');
    product p = is_inner ? inner_product(given) : matmul(given);
    if (!p.result_by_columns) p = {p.n, p.m, p.k, p.batch, !p.right_by_columns, !p.left_by_columns, true};
    return join(routine_for(given.source.type, given.weights.type), ' ', p.left_by_columns ? 'N' : 'T',
                p.right_by_columns ? 'N' : 'T', ' ', p.m, ' ', p.n, ' ', p.k, " batch=", p.batch);
}

/// From a list such as "src_f32::blocked:ab:f0 wei_...", or in later versions "src:f32::blocked:ab::f0
/// wei:...".
tensor tensor_named(std::string_view name, const std::vector<std::string>& words) {
    for (std::string_view word : words) {
        if (word.starts_with("diff_")) word.remove_prefix(word.find('_') + 1);
        if (word.size() <= name.size() || !word.starts_with(name)) continue;
        const std::vector<std::string> parts = split(word.substr(name.size() + 1), ":");
        if (parts.empty()) continue;
        const auto kind = std::ranges::find(parts, "blocked");
        return {parts.front(), parts.end() - kind > 1 ? kind[1] : ""};
    }
    throw input_error(join("it does not describe its ", name, " tensor"));
}

/// What follows the "exec" of a record, or nothing. A version, a time and "primitive" may come before that.
std::string_view after_exec(std::string_view line) {
    const std::size_t mark = std::min(line.find("dnn_verbose,"), line.find("dnnl_verbose,"));
    constexpr std::string_view exec = ",exec,";
    const std::size_t at = line.find(exec, mark);
    return at < line.size() ? line.substr(at + exec.size()) : "";
}

/// Such as u8:s8:f32, or u8s8f32 in older lists. One type stands for all.
std::pair<std::string, std::string> input_types(const std::string& text) {
    std::vector<std::string> types = split(text, ":");
    if (types.size() == 1 && text.find('_') == std::string::npos) {
        types = {""};
        for (const char c : text) {
            if (!is_digit(c) && !types.back().empty() && is_digit(types.back().back())) types.emplace_back();
            types.back() += c;
        }
    }
    if (types.empty()) throw input_error(in_quotes(text) + " is not a data type");
    return {types[0], types[types.size() > 1 ? 1 : 0]};
}

}  // namespace

bool is_onednn_record(std::string_view line) { return !after_exec(line).empty(); }

std::vector<logged_call> onednn_calls(std::string_view line) {
    // Fields are empty or absent by version, but the problem and the time in milliseconds are always the
    // last.
    if (line.find(",graph,exec,") < line.size()) return {};  // its primitives have lines of their own
    const std::vector<std::string> words = split(after_exec(line), ", ");
    const auto is_product = [](const std::string& word) {
        return word == "matmul" || word == "inner_product" || word == "gemm_api";
    };
    if (words.size() < 2 || !(is_product(words[0]) || is_product(words[1]))) return {};
    primitive given{words[words.size() - 2], tensor_named("src", words), tensor_named("wei", words),
                    tensor_named("dst", words)};
    for (const std::string& word : words)
        if (word.starts_with("backward_")) given.direction = word;
    return {{call_for(given), 1e-3 * std::strtod(words.back().c_str(), nullptr)}};
}

bool benchdnn_options::recognises(std::string_view line) {
    const std::vector<std::string> words = split(line.substr(0, line.find('#')), " \t");
    if (words.empty()) return false;
    const std::string_view word = words.front();
    if (word.ends_with("benchdnn") || word.starts_with("--")) return true;
    const std::size_t digit = word.find_first_of("0123456789");
    if (digit == std::string_view::npos) return false;
    if (digit == 0) return word.find('x') < word.find(':') && word.find(':') < word.size();
    const std::string_view key = word.substr(0, digit);
    return key == "mb" || key == "ic" || key == "m" || key == "b";
}

void benchdnn_options::set(const std::string& option) {
    if (option == "--reset") *this = {};
    const std::size_t equals = option.find('=');
    if (equals == std::string::npos) return;
    const std::string name = option.substr(0, equals);
    const std::string text = option.substr(equals + 1);
    constexpr std::array<std::pair<std::string_view, values benchdnn_options::*>, 7> known{{
        {"--dt", &benchdnn_options::types_},
        {"--cfg", &benchdnn_options::types_},
        {"--stag", &benchdnn_options::source_tags_},
        {"--wtag", &benchdnn_options::weight_tags_},
        {"--dtag", &benchdnn_options::result_tags_},
        {"--dir", &benchdnn_options::directions_},
        {"--mb", &benchdnn_options::minibatches_},
    }};
    for (const auto& [key, list] : known) {
        if (name != key) continue;
        // In a tag, a capital marks a blocked dimension.
        this->*list = split(name.ends_with("tag") ? text : lower_case(text), ",");
        if ((this->*list).empty()) this->*list = benchdnn_options{}.*list;
    }
}

std::vector<std::string> benchdnn_options::calls_for(const std::string& problem, std::string& omitted) const {
    constexpr double most_mixes = 10'000;
    const double mixes = 1.0 * types_.size() * source_tags_.size() * weight_tags_.size() *
                         result_tags_.size() * directions_.size() * minibatches_.size();
    if (mixes > most_mixes) refuse(problem, "follows options that make more than 10000 mixes");
    std::vector<std::string> calls;
    for (std::size_t mix = 0; mix < mixes; ++mix) {
        std::size_t rest = mix;
        const auto pick = [&](const values& list) {
            return list[std::exchange(rest, rest / list.size()) % list.size()];
        };
        const auto [source_type, weight_type] = input_types(pick(types_));
        try {
            const std::string call = call_for({problem,
                                               {source_type, pick(source_tags_)},
                                               {weight_type, pick(weight_tags_)},
                                               {"", pick(result_tags_)},
                                               pick(directions_),
                                               parse_size(pick(minibatches_))});
            if (std::ranges::find(calls, call) == calls.end()) calls.push_back(call);
        } catch (const no_such_routine& error) {
            omitted = error.what();
        }
    }
    return calls;
}

}  // namespace pentad::bench
