// Every level-3 symbol of the overlay, under every name, as a program outside Pentad would call it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <map>

#include "testsuite/api/cases.hpp"
#include "testsuite/blas/handlers.hpp"
#include "testsuite/blas/host.hpp"
#include "testsuite/blas/symbols.hpp"

namespace pentad::test {
namespace {

const std::array<spelling, 10> spellings = all_spellings(host_is_wide());

std::vector<std::string> parameters_of(const call_shape& s) {
    if (s.op == operation::gemm)
        return {"transa", "transb", "m", "n", "k", "alpha", "a", "lda", "b", "ldb", "beta", "c", "ldc"};
    if (s.op == operation::gemmt)
        return {"uplo", "transa", "transb", "n", "k", "alpha", "a", "lda", "b", "ldb", "beta", "c", "ldc"};
    if (s.is_triangular())
        return {"side", "uplo", "transa", "diag", "m", "n", "alpha", "a", "lda", "c", "ldc"};
    if (s.has_square_a())
        return {"side", "uplo", "m", "n", "alpha", "a", "lda", "b", "ldb", "beta", "c", "ldc"};
    if (s.is(operation::syrk | operation::herk))
        return {"uplo", "transa", "n", "k", "alpha", "a", "lda", "beta", "c", "ldc"};
    return {"uplo", "transa", "n", "k", "alpha", "a", "lda", "b", "ldb", "beta", "c", "ldc"};
}

/// The arguments of one call by name, so that a test can spoil any of them.
struct blas_call {
    std::string routine;
    spelling form;
    std::vector<std::string> parameters;
    std::map<std::string, std::string> flags;
    std::map<std::string, index_t> integers;
    std::map<std::string, const void*> addresses;
    std::map<std::string, bool> is_real;

    template <class T>
    blas_call(std::string name, spelling spelt, const level3_case<T>& x)
        : blas_call(std::move(name), spelt, static_cast<const call_shape&>(x)) {
        integers.insert({{"lda", x.a->ld()}, {"ldb", x.b->ld()}, {"ldc", x.c->ld()}});
        addresses = {{"alpha", &x.alpha},
                     {"beta", &x.beta},
                     {"a", x.a->data()},
                     {"b", x.b->data()},
                     {"c", x.c->data()}};
    }

    blas_call(std::string name, spelling spelt, const call_shape& s)
        : routine(std::move(name)), form(spelt), parameters(parameters_of(s)) {
        if (!form.is_fortran) parameters.insert(parameters.begin(), "layout");
        flags = {{"transa", {s.transa}},
                 {"transb", {s.transb}},
                 {"side", s.on_left ? "L" : "R"},
                 {"uplo", s.is_lower ? "L" : "U"},
                 {"diag", s.is_unit ? "U" : "N"}};
        integers = {{"layout", s.how == storage::blas_rows ? 101 : 102}, {"m", s.m}, {"n", s.n}, {"k", s.k}};
        const bool real_type = routine[0] == 's' || routine[0] == 'd';
        is_real = {{"alpha", real_type || s.op == operation::herk},
                   {"beta", real_type || s.is(operation::herk | operation::her2k)}};
    }

    std::string symbol() const { return form.prefix + routine + form.suffix; }

    static index_t enumerator(const std::string& name, char letter) {
        const auto among = [&](const char* letters, index_t first) {
            return first + static_cast<index_t>(std::string(letters).append(1, letter).find(letter));
        };
        if (name == "uplo") return among("UL", 121);
        if (name == "diag") return among("NU", 131);
        return name == "side" ? among("LR", 141) : among("NTCR", 111);
    }

    void operator()() const {
        void* function = dlsym(RTLD_DEFAULT, symbol().c_str());
        ASSERT_NE(function, nullptr) << symbol();
        std::vector<index_t> words;
        std::vector<const void*> reals;
        std::map<std::string, index_t> stored = integers;
        const auto pass = [&](const void* address) { words.push_back(reinterpret_cast<index_t>(address)); };
        for (const std::string& name : parameters) {
            if (flags.contains(name)) {
                form.is_fortran ? pass(flags.at(name).c_str())
                                : words.push_back(enumerator(name, flags.at(name)[0]));
            } else if (integers.contains(name)) {
                // What follows a 32-bit integer, in memory or in its register, must not matter.
                if (!form.is_wide) stored[name] ^= index_t{0x55} << 40;
                form.is_fortran ? pass(&stored[name]) : words.push_back(stored[name]);
            } else if (!form.is_fortran && is_real.contains(name) && is_real.at(name)) {
                reals.push_back(addresses.at(name));
            } else {
                pass(addresses.at(name));
            }
        }
        words.resize(most_words);
        reals.resize(2);
        const bool is_single = routine[0] == 's' || routine[0] == 'c';
        (is_single ? call_symbol<void, float> : call_symbol<void, double>)(function, words.data(),
                                                                           reals.data());
    }
};

/// Visits `trials` random calls of each routine under each of its names.
template <class Visit>
void for_each_symbol(int trials, index_t largest, const Visit& visit) {
    random_source random(1);
    std::vector<named_operation> routines(all_operations.begin(), all_operations.end());
    routines.insert(routines.end(), {{operation::gemmt, "gemmtr"}, {operation::gemm, "gemm3m"}});
    for_each_blas_type([&]<class T>(T, char prefix) {
        for (const auto [op, name] : routines) {
            const std::string_view text = name;
            if (!detail::is_complex<T> && (text.starts_with("he") || text.ends_with("3m"))) continue;
            for (const spelling& form : spellings) {
                for (int trial = 0; trial < trials; ++trial) {
                    const bool by_rows = !form.is_fortran && trial % 2 == 1;
                    level3_case<T> x(op, by_rows ? storage::blas_rows : storage::blas_columns, largest,
                                     random);
                    const blas_call call(prefix + std::string(name), form, x);
                    SCOPED_TRACE(call.symbol() + (by_rows ? " by rows " : " ") + x.text());
                    visit(call, x);
                    if (testing::Test::HasFailure()) return;
                }
            }
        }
    });
}

TEST(symbols, each_matches_the_reference) {
    for_each_symbol(6, 40, [](const blas_call& call, const auto& x) {
        call();
        EXPECT_EQ(x.check(), "");
        EXPECT_EQ(take_reports(), "");
    });
}

TEST(symbols, an_operand_may_be_conjugated_and_not_transposed) {
    for_each_symbol(2, 12, [](blas_call call, auto& x) {
        const bool has_one_flag_for_two = !x.has_square_a() && !x.is(operation::gemm | operation::gemmt);
        const bool is_complex = call.routine[0] == 'c' || call.routine[0] == 'z';
        if (x.is(operation::symm | operation::hemm) || (has_one_flag_for_two && is_complex)) return;
        if (x.transa == 'N') call.flags["transa"] = x.transa = 'R';
        if (x.transb == 'N') call.flags["transb"] = x.transb = 'R';
        call();
        EXPECT_EQ(x.check(), "");
        EXPECT_EQ(take_reports(), "");
    });
}

TEST(symbols, flags_may_be_in_lower_case_or_padded) {
    for_each_symbol(1, 6, [](blas_call call, const auto& x) {
        if (!call.form.is_fortran) return;
        for (auto& [name, flag] : call.flags) {
            flag = std::string(call.form.is_wide ? 2 : 0, ' ') + static_cast<char>(std::tolower(flag[0])) +
                   "... ";
        }
        call();
        EXPECT_EQ(x.check(), "");
        EXPECT_EQ(take_reports(), "");
    });
}

void expect_each_position(const blas_call& valid, const call_shape& s,
                          const std::map<std::string, index_t>& lines) {
    // Going backwards spoils more and more of the arguments, of which only the first is to be reported.
    blas_call all_spoilt = valid;
    for (std::size_t position = valid.parameters.size(); position > 0; --position) {
        const std::string& name = valid.parameters[position - 1];
        if (valid.addresses.contains(name)) continue;
        blas_call one_spoilt = valid;
        for (blas_call* call : {&one_spoilt, &all_spoilt}) {
            if (valid.flags.contains(name)) {
                call->flags[name] = position % 2 == 0 ? "/" : " ";
            } else {
                call->integers[name] = lines.contains(name) ? lines.at(name) - 1 : -1;
            }
            (*call)();
            EXPECT_EQ(take_reports(), report_of(valid.routine, valid.form.is_fortran, position)) << name;
        }
    }
    const bool is_complex = !valid.is_real.at("alpha") || s.op == operation::herk;
    if (is_complex && !s.has_square_a() && !s.is(operation::gemm | operation::gemmt)) {
        blas_call call = valid;
        for (const char* flag : {s.is_hermitian() ? "T" : "C", "R"}) {
            call.flags["transa"] = flag;
            call();
            EXPECT_EQ(take_reports(),
                      report_of(valid.routine, valid.form.is_fortran, valid.form.is_fortran ? 2 : 3));
        }
    }
}

TEST(symbols, each_invalid_argument_is_reported_at_its_position) {
    for_each_symbol(2, 9, [](const blas_call& valid, const auto& x) {
        const auto line = [&](const untyped_matrix& stored) {
            return x.how == storage::blas_rows ? stored.cols() : stored.rows();
        };
        expect_each_position(valid, x, {{"lda", line(*x.a)}, {"ldb", line(*x.b)}, {"ldc", line(*x.c)}});
        EXPECT_TRUE(x.c_is_untouched());
    });
}

TEST(symbols, the_quick_returns_touch_nothing) {
    for_each_symbol(1, 9, [](blas_call call, const auto& x) {
        const decltype(x.alpha) zero = 0;
        const decltype(x.alpha) one = 1;
        call.addresses = {{"alpha", &zero}, {"beta", &one}, {"a", nullptr}, {"b", nullptr}, {"c", nullptr}};
        if (!x.is_triangular()) call();
        call.addresses["alpha"] = &one;
        call.integers["k"] = 0;
        if (!x.has_square_a()) call();
        call.addresses["beta"] = &zero;
        call.integers["n"] = 0;
        call();
        EXPECT_EQ(take_reports(), "");
    });
}

TEST(symbols, an_empty_matrix_may_have_a_leading_dimension_of_zero) {
    for_each_symbol(2, 5, [](blas_call call, auto& x) {
        if (!x.has_square_a()) {
            // With k = 0, C is scaled just as it is with alpha = 0.
            call.integers["k"] = call.integers["lda"] = call.integers["ldb"] = 0;
            call();
            x.alpha = 0;
            if (x.beta == decltype(x.beta){1}) {
                EXPECT_TRUE(x.c_is_untouched());
            } else {
                EXPECT_EQ(x.check(), "");
            }
        }
        call.addresses["c"] = nullptr;
        call.integers[x.has_square_a() && x.on_left ? "m" : "n"] = 0;
        call.integers["lda"] = call.integers["ldb"] = call.integers["ldc"] = 0;
        call();
        EXPECT_EQ(take_reports(), "");
    });
}

TEST(symbols, the_wide_names_read_all_64_bits) {
    for_each_symbol(1, 1, [](blas_call call, const auto& x) {
        if (!call.form.is_wide) return;
        // The low half alone is negative.
        for (const char* name : {"lda", "ldb", "ldc"}) call.integers[name] = index_t{3} << 31;
        call();
        EXPECT_EQ(x.check(), "");
        EXPECT_EQ(take_reports(), "");
    });
}

}  // namespace
}  // namespace pentad::test
