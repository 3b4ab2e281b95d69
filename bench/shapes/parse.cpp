#include "bench/shapes/parse.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

bool starts_as_number(std::string_view word) { return word.find_first_of("0123456789+-.") == 0; }

/// Suggests the routines of the same kind, since the BLAS names some irregularly, as dznrm2 and zgeru.
[[noreturn]] void refuse_routine(std::string_view word) {
    std::string similar;
    for (const routine& kind : routines)
        if (word.size() > 3 &&
            (word.ends_with(kind.name) || kind.name.substr(0, kind.name.size() - 1) == word.substr(1)))
            for (const std::string_view prefix : kind.prefixes)
                if (!prefix.empty()) similar += join(similar.empty() ? "" : ", ", prefix, kind.name);
    throw input_error(
        join(in_quotes(word), " is not a routine that can be timed, such as ",
             similar.empty() ? "sgemm, ztrsm, dgemv or daxpy; a comment starts with #" : similar));
}

struct flag_choice {
    const char* name;
    std::string_view letters;  // the first is the default
};

flag_choice choice_for(const shape& call, char role) {
    if (role == 's') return {"side", "LR"};
    if (role == 'u') return {"uplo", "LU"};
    if (role == 'd') return {"diag", "NU"};
    if (call.level() < 3 && is_complex(call.type)) return {"trans", "NTCR"};
    if (call.is(operation::herk, operation::her2k)) return {"trans", "NC"};
    return {"trans", is_complex(call.type) && call.is(operation::syrk, operation::syr2k) ? "NT" : "NTC"};
}

void set_flags(shape& call, const std::string& typed) {
    const std::string_view roles = call.kind->flags;
    std::string names;
    call.flags.clear();
    for (const char role : roles) {
        names += join(names.empty() ? "" : ", ", choice_for(call, role).name);
        call.flags += choice_for(call, role).letters.front();
    }
    if (typed.empty()) return;
    if (roles.empty())
        throw input_error(join(call.routine_name(), " takes no flags, but has ", in_quotes(typed)));
    if (typed.size() != roles.size())
        throw input_error(join(call.routine_name(), " takes ", roles.size(),
                               roles.size() > 1 ? " flags (" : " flag (", names, "), such as ", call.flags,
                               ", not ", in_quotes(typed)));
    for (std::size_t i = 0; i < roles.size(); ++i) {
        const flag_choice choice = choice_for(call, roles[i]);
        call.flags[i] = static_cast<char>(typed[i] - 'a' + 'A');
        if (choice.letters.find(call.flags[i]) == std::string_view::npos)
            throw input_error(join("the ", choice.name, " flag of ", call.routine_name(), " is one of ",
                                   choice.letters, ", not ", call.flags[i]));
    }
}

[[noreturn]] void refuse_sizes(const shape& call, std::string_view wanted, std::size_t count) {
    throw input_error(join(call.routine_name(), " takes the size", wanted.size() > 1 ? "s " : " ", wanted,
                           ", but there ",
                           count == 0 ? "are none" : join(count > 1 ? "are " : "is ", count)));
}

/// A log has all of m, n and k. People leave out those that say nothing.
void set_vector_sizes(shape& call, const std::vector<index_t>& sizes) {
    const std::string name = call.routine_name();
    const std::string wanted = join(call.is_general() ? "m n" : "n", call.is_band() ? " k" : "");
    if (sizes.size() < (call.is_band() ? 2U : 1U) || sizes.size() > 3 ||
        (call.takes("kl") && sizes.size() < 3))
        refuse_sizes(call, wanted, sizes.size());
    const bool has_k = call.is_band() || sizes.size() == 3;
    const bool has_n = sizes.size() > (has_k ? 2 : 1);
    call.m = sizes.front();
    call.n = has_n ? sizes[1] : call.level() == 1 ? 1 : call.m;
    call.k = has_k ? sizes.back() : 0;
    if (call.level() == 1 && call.n != 1)
        throw input_error(
            join(name, " has only a length, so the second size is 1 or left out, not ", call.n));
    if (call.level() == 2 && !call.is_general() && call.m != call.n)
        throw input_error(join(name, " has a square matrix, but m is ", call.m, " and n is ", call.n));
    if (!call.is_band() && call.k != 0)
        throw input_error(join(name, " has no k, so the third size is 0 or left out, not ", call.k));
    if (call.kl > call.k)
        throw input_error(join("kl is ", call.kl, ", but the third size, which is kl + ku, is ", call.k));
}

void set_lapack_sizes(shape& call, std::vector<index_t> sizes) {
    const bool solves = call.does(action::solve_system);
    const bool is_square = solves || call.kind->name == "potrf";
    if (sizes.empty() || sizes.size() > 3)
        refuse_sizes(call, solves ? "n nrhs" : is_square ? "n" : "m n", sizes.size());
    if (sizes.size() == 1) sizes = {sizes[0], sizes[0], solves ? 1 : 0};
    if (sizes.size() == 2) sizes = {sizes[0], sizes[solves ? 0 : 1], solves ? sizes[1] : 0};
    call.m = sizes[0], call.n = sizes[1], call.k = sizes[2];
    if (is_square && call.m != call.n)
        throw input_error(
            join(call.routine_name(), " has a square matrix, but m is ", call.m, " and n is ", call.n));
    if (call.does(action::factorise) && call.k != 0)
        throw input_error(
            join(call.routine_name(), " has no k, so the third size is 0 or left out, not ", call.k));
}

void set_sizes(shape& call, std::vector<index_t> sizes) {
    if (call.is_lapack()) return set_lapack_sizes(call, sizes);
    if (call.level() < 3) return set_vector_sizes(call, sizes);
    const std::string name = call.routine_name();
    if (sizes.size() == 1) sizes = {sizes[0], sizes[0], call.is_sided() ? 0 : sizes[0]};
    if (sizes.size() == 2 && call.is_sided()) sizes.push_back(0);
    if (sizes.size() == 2 && call.updates_triangle()) sizes = {sizes[0], sizes[0], sizes[1]};
    if (sizes.size() != 3)
        refuse_sizes(call, call.is_sided() ? "m n" : call.updates_triangle() ? "n k" : "m n k", sizes.size());
    call.m = sizes[0];
    call.n = sizes[1];
    call.k = sizes[2];
    if (call.updates_triangle() && call.m != call.n)
        throw input_error(join(name, " updates a square matrix, but m is ", call.m, " and n is ", call.n));
    if (!call.is_sided()) return;
    if (call.k != 0 && call.k != call.depth())
        throw input_error(join(name, " has no k, so the third size is 0 or left out, not ", call.k));
    call.k = 0;
}

void set_option(shape& call, const std::string& word) {
    const std::string key = word.substr(0, word.find('='));
    index_t* option = key == "ld"      ? &call.ld
                      : key == "batch" ? &call.batch
                      : key == "beta"  ? &call.beta
                      : key == "kl"    ? &call.kl
                                       : nullptr;
    if (option == nullptr)
        throw input_error(join(in_quotes(word), " is not an option; those are ld=, batch=, beta= and kl="));
    *option = parse_size(word.substr(key.size() + 1));
    const bool lacks_it = (call.kl != 0 && !call.takes("kl")) ||
                          (call.ld != 0 && (call.level() == 1 || call.is_packed())) ||
                          (call.beta != 1 && call.level() < 3 && !call.takes("beta"));
    if (lacks_it) throw input_error(join(call.routine_name(), " has no ", key));
    if (call.beta > 1) throw input_error(join("beta is 0 or 1, not ", call.beta));
    if (call.batch != 1 && !call.is(operation::gemm)) throw input_error("only gemm has batches");
}

/// Such as 1,536 or ld=1,536: digits that a comma groups as it would group thousands.
bool has_thousands_commas(std::string_view word) {
    const std::vector<std::string> groups = split(word.substr(word.find('=') + 1), ",");
    for (std::size_t i = 0; i < groups.size(); ++i)
        if (!std::ranges::all_of(groups[i], is_digit) || groups[i].size() > 3 ||
            (i > 0 && groups[i].size() < 3))
            return false;
    return groups.size() > 1;
}

/// In lower case, with a space for each no-break space and for each x between two numbers.
std::string plainly_spaced(std::string_view line) {
    std::string plain = replaced(lower_case(line), "\u00d7", "x");
    for (const char* space : {"\u00a0", "\u202f"}) plain = replaced(plain, space, " ");
    constexpr std::string_view blanks = " \t";
    for (std::size_t x = 0; (x = plain.find('x', x + 1)) != std::string::npos;) {
        const std::size_t before = plain.find_last_not_of(blanks, x - 1);
        const std::size_t after = plain.find_first_not_of(blanks, x + 1);
        if (std::max(before, after) < plain.size() && is_digit(plain[before]) && is_digit(plain[after]))
            plain[x] = ' ';
    }
    return plain;
}

/// 64,128,256 is three sizes. But where something else parts the sizes, a comma may lie within one.
void refuse_ambiguous_commas(std::string_view line) {
    const std::vector<std::string> pieces = split(plainly_spaced(line), " \t\r;\"");
    const auto has_size = [](const std::string& piece) {
        return std::ranges::any_of(split(piece, ","), starts_as_number);
    };
    if (std::ranges::count_if(pieces, has_size) < 2) return;
    for (const std::string& piece : pieces)
        if (has_thousands_commas(piece))
            throw input_error(join(in_quotes(piece), " may be one number or several; write sizes without ",
                                   "thousands separators, and part them all in the same way"));
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) < text.size();)
        start +=
            pieces.emplace_back(text.substr(start, text.find_first_of(separators, start) - start)).size();
    return pieces;
}

std::vector<std::string> words_of(std::string_view line) { return split(plainly_spaced(line), " \t\r,;\""); }

index_t parse_size(std::string_view word) {
    if (word.find('e') < word.size()) {
        double value = 0;
        const char* end = std::from_chars(word.data(), word.data() + word.size(), value).ptr;
        if (end == word.data() + word.size() && value >= 1 && value == std::floor(value))
            return parse_size(format("%.0f", value));
    }
    // A spreadsheet may write a whole number as 64.0. With three zeros the point might separate thousands.
    const std::size_t point = word.find('.');
    const bool is_whole = point < word.size() && (word.substr(point) == ".0" || word.substr(point) == ".00");
    const std::string_view digits = is_whole ? word.substr(0, point) : word;
    if (has_thousands_commas(replaced(digits, ".", ",")))
        throw input_error(join(in_quotes(word), " is not a size: its ",
                               point < word.size() ? "point" : "comma",
                               " may mark thousands or a fraction; write a whole number in digits alone"));
    if (digits.empty() || !std::ranges::all_of(digits, is_digit))
        throw input_error(join(in_quotes(word), " is not a size; write a whole number in digits alone"));
    if (digits.size() > 1 && digits.front() == '0')
        throw input_error(
            join(in_quotes(word), " starts with a zero; write sizes without thousands separators"));
    int size = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), size).ec != std::errc{})
        throw input_error(
            join(excerpt(word), " is above ", std::numeric_limits<int>::max(), ", the largest BLAS size"));
    return size;
}

bool set_routine(shape& call, std::string_view name) {
    if (name.starts_with("cblas_")) name.remove_prefix(name.find('_') + 1);
    if (name.ends_with("_sub")) name.remove_suffix(name.size() - name.rfind('_'));
    if (name.ends_with('_') || name.ends_with("gemmtr")) name.remove_suffix(1);
    for (const routine& kind : routines) {
        if (name.size() <= kind.name.size() || !name.ends_with(kind.name)) continue;
        const auto prefix = std::ranges::find(kind.prefixes, name.substr(0, name.size() - kind.name.size()));
        if (prefix == kind.prefixes.end()) continue;
        call.type = static_cast<element>(prefix - kind.prefixes.begin());
        call.kind = &kind;
        return true;
    }
    return false;
}

shape parse_call(std::string_view line) {
    const std::vector<std::string> words = words_of(line);
    const auto is_flags = [](const std::string& word) {
        return word.find_first_not_of("ntclru") >= word.size();
    };
    shape call;
    // DeepBench's rows, which are of floats, say true or false for the transposition of A and of B.
    const auto is_truth = [](const std::string& word) { return word == "true" || word == "false"; };
    if (std::ranges::any_of(words, is_truth)) call.type = element::s;
    auto word = words.begin();
    if (word != words.end() && !starts_as_number(*word) && !is_flags(*word) && !is_truth(*word)) {
        if (!set_routine(call, *word)) refuse_routine(*word);
        ++word;
    }
    std::string flags;
    std::vector<index_t> sizes;
    for (; word != words.end(); ++word) {
        // A dash stands for no flags. Word processors make it longer.
        if (call.kind->flags.empty() && sizes.empty() && (*word == "-" || *word == "\u2013")) continue;
        if (word->find('=') != std::string::npos) set_option(call, *word);
        else if (starts_as_number(*word)) sizes.push_back(parse_size(*word));
        else if (is_flags(*word)) flags += *word;
        else if (is_truth(*word)) flags += *word == "true" ? 't' : 'n';
        else
            throw input_error(
                join(in_quotes(*word), " is neither flags nor a size; a comment starts with #"));
    }
    if (line.find(',') < line.size()) refuse_ambiguous_commas(line);
    set_flags(call, flags);
    set_sizes(call, sizes);
    if (call.takes("kl") &&
        std::ranges::none_of(words, [](const std::string& each) { return each.starts_with("kl="); }))
        call.kl = call.k / 2;
    return call;
}

shape parse_shape(std::string_view line) {
    shape call = parse_call(line);
    if (call.is_empty()) throw input_error("a size is 0, which leaves nothing to time");
    if (call.does(action::untimed))
        throw input_error(
            join(call.routine_name(), " cannot be timed, as a shape lacks some of its arguments"));
    return call;
}

void refuse_spreadsheet_error(std::string_view comment) {
    for (const char* error : {"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"})
        if (comment.starts_with(error))
            throw input_error(join(error, " is a spreadsheet's error, not a size or a comment"));
}

}  // namespace pentad::bench
