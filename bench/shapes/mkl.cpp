#include "bench/shapes/mkl.hpp"

#include <algorithm>
#include <cstdlib>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

/// From the routine's name on, or nothing.
std::string_view record_in(std::string_view line) {
    constexpr std::string_view mark = "MKL_VERBOSE ";
    const std::size_t at = line.rfind(mark);
    if (at == std::string_view::npos) return {};
    line.remove_prefix(at + mark.size());
    return line.find('(') < line.find(' ') ? line : "";
}

/// Each argument has one value, or in braces one for each group of a batch.
std::vector<std::string_view> arguments_in(std::string_view text) {
    std::vector<std::string_view> arguments;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(',', text[0] == '{' ? text.find('}') : 0), text.size());
        arguments.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return arguments;
}

double seconds_in(std::string_view text) {
    const std::string copy(text);
    char* end = nullptr;
    const double count = std::strtod(copy.c_str(), &end);
    return count * (*end == 'n' ? 1e-9 : *end == 'u' ? 1e-6 : *end == 'm' ? 1e-3 : 1);
}

struct mkl_routine {
    std::string name;  // as a shape file has it
    const routine* kind = nullptr;
    bool is_batch = false;
    bool has_offset_flag = false;
};

mkl_routine routine_named(const std::string& full_name) {
    mkl_routine found{full_name};
    std::string& name = found.name;
    const auto remove = [&](std::string_view suffix) {
        const bool has_it = name.ends_with(suffix);
        if (has_it) name.resize(name.size() - suffix.size());
        return has_it;
    };
    remove("_64");
    found.is_batch = remove("_batch_strided") || remove("_batch");
    remove("_compute");  // of operands that were packed beforehand
    remove("3m");
    if (name.ends_with("gemmtr")) name.pop_back();
    found.has_offset_flag = name == "gemm_s8u8s32";
    if (found.has_offset_flag) name = "i8gemm";
    if (name == "gemm_bf16bf16f32") name = "sbgemm";
    if (name.starts_with("gemm_") && name.ends_with("32"))
        throw input_error(join("no routine here does what ", in_quotes(name), " does"));
    for (const routine& each : routines)
        if (each.does == action::none && name.ends_with(each.name) && !name.starts_with('p'))
            found.kind = &each;  // p is for PBLAS
    return found;
}

}  // namespace

bool is_mkl_record(std::string_view line) { return !record_in(line).empty(); }

std::vector<logged_call> mkl_calls(std::string_view line) {
    const std::string_view record = record_in(line);
    const std::size_t open = record.find('('), close = record.rfind(')');
    const mkl_routine called = routine_named(lower_case(record.substr(0, open)));
    if (called.kind == nullptr) return {};

    const bool is_gemm = called.kind->op == operation::gemm;
    const std::size_t flags = called.kind->flags.size();
    const std::size_t first_size = flags + (called.has_offset_flag ? 1 : 0);
    const std::size_t end_of_sizes = first_size + (is_gemm ? 3 : 2);
    const std::vector<std::string_view> arguments = arguments_in(record.substr(open + 1, close - open - 1));
    if (close == std::string_view::npos || arguments.size() < end_of_sizes)
        throw input_error("its line is cut short");

    // The last argument of a batch has the size of each group.
    const std::vector<std::string> counts = split(called.is_batch ? arguments.back() : "1", "{,}");
    std::vector<logged_call> calls(counts.size(),
                                   {called.name, seconds_in(record.substr(close + 1)) / counts.size()});
    for (std::size_t i = 0; i < end_of_sizes; ++i) {
        if (i >= flags && i < first_size) continue;
        const std::vector<std::string> values = split(arguments[i], "{,}");
        if (values.size() != calls.size()) throw input_error("it does not list every group of its batch");
        for (std::size_t group = 0; group < calls.size(); ++group) {
            const bool is_packed = values[group] == "P" || values[group] == "p";
            calls[group].call.append(" ").append(is_packed ? "N" : values[group]);
        }
    }
    for (std::size_t group = 0; called.is_batch && group < calls.size(); ++group) {
        if (is_gemm) calls[group].call += " batch=" + counts[group];
        else calls[group].repeats = parse_size(counts[group]);
    }
    return calls;
}

}  // namespace pentad::bench
