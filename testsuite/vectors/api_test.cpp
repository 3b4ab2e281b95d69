// <pentad/vectors.hpp>, and the products of level 3 that run as level 2.
#include <gtest/gtest.h>

#include <deque>
#include <numeric>
#include <pentad/pentad.hpp>
#include <thread>

#include "testsuite/vectors/harness/sets.hpp"
#include "testsuite/vectors/harness/verify.hpp"

namespace pentad::test {
namespace {

/// The arguments of a trial, as C++ takes them.
template <class T>
struct typed_call {
    const vector_call& call;
    T alpha = typed(call.alpha), beta = typed(call.beta);
    vector_view<T> x, y;
    matrix_view<T> a;
    triangular_view<T> half;

    explicit typed_call(const vector_trial& from)
        : call(from.call),
          x{static_cast<T*>(from.x.data), call.x_size(), from.x.row_stride,
            call.conjugate_x != call.routine->name.ends_with("dotc_sub")},
          y{static_cast<T*>(from.y.data), call.y_size(), from.y.row_stride,
            call.conjugate_y != call.routine->name.ends_with("gerc")},
          a{static_cast<T*>(from.a.data),
            call.m,
            call.n,
            from.a.row_stride,
            from.a.col_stride,
            call.conjugate_a != (call.trans == 'C' || call.trans == 'R')},
          half{a, call.uplo == 'L' ? pentad::triangle::lower : pentad::triangle::upper, call.diag == 'U'} {
        if (call.transposes()) a = transposed(a), half = transposed(half);
    }

    static T typed(cdouble z) {
        if constexpr (detail::is_complex<T>) return T(z);
        else return static_cast<T>(z.real());
    }

    cdouble run(const options& how) const {
        const bool is_general = !call.routine->is_symmetric();
        switch (call.routine->does) {
            case action::dot: return dot(x, y, how);
            case action::nrm2: return nrm2(x, how);
            case action::asum: return asum(x, how);
            case action::iamax: return static_cast<double>(iamax(x, how));
            case action::copy: copy(x, y, how); break;
            case action::axpy: axpy(alpha, x, y, how); break;
            case action::axpby: axpby(alpha, x, beta, y, how); break;
            case action::scal: scal(alpha, x, how); break;
            case action::swap: swap_elements(x, y, how); break;
            case action::rot: rot(x, y, std::real(alpha), std::real(beta), how); break;
            case action::trmv: trmv(half, x, how); break;
            case action::trsv: trsv(half, x, how); break;
            case action::mv:
                if (is_general) gemv(alpha, a, x, beta, y, how);
                else
                    call.is_hermitian ? hemv(alpha, half, x, beta, y, how)
                                      : symv(alpha, half, x, beta, y, how);
                break;
            case action::rank1:
                if (is_general) ger(alpha, x, y, a, how);
                else call.is_hermitian ? her(std::real(alpha), x, half, how) : syr(alpha, x, half, how);
                break;
            default: call.is_hermitian ? her2(alpha, x, y, half, how) : syr2(alpha, x, y, half, how);
        }
        return 0;
    }

    /// The same call with its vectors as columns, or transposed and with them as rows.
    request<T> as_level3(bool as_row) const {
        const auto line = [&](const vector_view<T>& v) {
            const matrix_view<T> column = {v.data, v.size, 1, v.stride, v.size, v.conjugate};
            return as_row ? transposed(column) : column;
        };
        const triangular_view<T> t = as_row ? transposed(half) : half;
        if (call.routine->is_triangular())
            return {call.routine->does == action::trmv ? operation::trmm : operation::trsm,
                    1,
                    t.matrix,
                    {},
                    0,
                    line(x),
                    as_row ? side::right : side::left,
                    t.half,
                    t.unit_diagonal};
        return {operation::gemm, alpha, as_row ? line(x) : a, as_row ? t.matrix : line(x), beta, line(y)};
    }
};

template <class Visit>
void with_types(const vector_trial& attempt, const Visit& visit) {
    switch (attempt.call.routine->type) {
        case 's': return visit(typed_call<float>(attempt));
        case 'd': return visit(typed_call<double>(attempt));
        case 'c': return visit(typed_call<cfloat>(attempt));
        default: return visit(typed_call<cdouble>(attempt));
    }
}

void run_in_cpp(vector_trial& attempt, const options& how) {
    with_types(attempt, [&](const auto& typed) { attempt.result = typed.run(how); });
}

void run_by_default(vector_trial& attempt) { run_in_cpp(attempt, {}); }

vector_values outcome_of(const vector_call& call, const std::function<void(vector_trial&)>& run = {}) {
    vector_trial attempt(call);
    run_in_view(attempt, run);
    return attempt.outcome();
}

bool is_in_cpp(const vector_routine& routine) {
    return !routine.is_band() && !routine.is_packed() && routine.does != action::rotm &&
           !routine.name.ends_with("dsdot");
}

TEST(vector_api, each_function_takes_any_strides_and_conjugated_inputs) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; is_in_cpp(routine) && round < 48; ++round) {
            const auto size = [&] {
                if (round % 24 == 0) return random.between(130, 200) * (routine.has_matrix() ? 1 : 100);
                return random.size_up_to(routine.has_matrix() ? 40 : 300) - 1;
            };
            vector_call call =
                draw_call(routine, size(), size(), random, routine.does != action::trsv && random.one_in(2));
            call.is_in_cpp = true;
            draw_storage(call, random);
            call.is_hermitian = random.one_in(2);
            if (!call.is_hermitian && routine.writes_a() && routine.is_complex()) call.alpha.imag(2);
            if (random.one_in(4)) call.step = random.pick({-1, 2});
            if (random.one_in(4)) call.line_sign = -1;
            if (random.one_in(12) && routine.takes(parameter::beta)) call.alpha = 0;
            if (!routine.writes_x() && random.one_in(10)) call.incx = 0;
            if (!routine.writes_y() && random.one_in(10)) call.incy = 0;
            call.conjugate_x = !routine.writes_x() && random.one_in(2);
            call.conjugate_y = !routine.writes_y() && random.one_in(2);
            call.conjugate_a = !routine.writes_a() && random.one_in(2);
            verify(call, {.run = run_by_default});
        }
    }
}

TEST(vector_api, each_function_gives_the_bits_of_its_symbol) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        for (int round = 0; is_in_cpp(routine) && round < 6; ++round) {
            const vector_call call =
                draw_call(routine, random.size_up_to(150) + 1, random.size_up_to(150) + 1, random);
            if (is_chosen(call.seed) && !have_same_bits(outcome_of(call), outcome_of(call, run_by_default)))
                expect_no_fault(call.text() + ": C++ gives other bits");
        }
    }
}

TEST(vector_api, views) {
    std::array<int, 12> numbers = {};
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto elements = [](vector_view<const int> x) {
        std::string text;
        for (index_t i = 0; i < x.size; ++i) text += std::to_string(x[i]) + " ";
        return text + (x.conjugate ? "conjugated" : "");
    };
    const matrix_view<int> a = row_major(numbers.data(), 3, 4);
    EXPECT_EQ(elements(as_vector(numbers).slice(9, 3)), "9 10 11 ");
    EXPECT_EQ(elements(as_vector(numbers.data() + 11, 4, -3).slice(1, 3)), "8 5 2 ");
    EXPECT_EQ(elements(a.row(1)), "4 5 6 7 ");
    EXPECT_EQ(elements(conjugated(a).col(1)), "1 5 9 conjugated");
    EXPECT_EQ(elements(conjugated(adjoint(a).diagonal())), "0 5 10 ");
}

TEST(vector_api, errors_name_their_cause_and_write_nothing) {
    std::vector<cfloat> memory(100, 1);
    const std::vector<cfloat> before = memory;
    const matrix_view<cfloat> a = col_major(memory.data(), 3, 4), square = a.block(0, 0, 3, 3);
    const vector_view<cfloat> three = as_vector(&memory[20], 3), four = as_vector(&memory[30], 4),
                              other = as_vector(&memory[40], 3);
    const vector_view<cfloat> null = {nullptr, 3};
    using enum errc;
    const auto expect = [&](errc code, const char* words, const std::function<void(const options&)>& call) {
        status outcome;
        call({.status = &outcome});
        EXPECT_EQ(outcome.code, code) << words;
        EXPECT_NE(std::string(outcome.message).find(words), std::string::npos)
            << outcome.message << " lacks " << words;
        EXPECT_THROW(call({}), error) << words;
        EXPECT_TRUE(memory == before) << words;
    };
    using how = const options&;
    expect(shape_mismatch, "x.size is 3 but y.size is 4",
           [&](how o) { EXPECT_EQ(dot(three, four, o), 0.0F); });
    expect(shape_mismatch, "x.size is 4 but y.size is 3", [&](how o) { axpy(0, four, three, o); });
    expect(shape_mismatch, "a.cols is 4 but x.size is 3", [&](how o) { gemv(1, a, other, 0, three, o); });
    expect(shape_mismatch, "a.rows is 3 but y.size is 4",
           [&](how o) { hemv(1, lower(square), three, 0, four, o); });
    expect(shape_mismatch, "a.rows is 3 but a.cols is 4", [&](how o) { trsv(lower(a), three, o); });
    expect(shape_mismatch, "a.rows is 3 but x.size is 4", [&](how o) { ger(1, four, four, a, o); });
    expect(shape_mismatch, "a.cols is 4 but y.size is 3", [&](how o) { ger(1, three, three, a, o); });
    expect(shape_mismatch, "a.rows is 3 but y.size is 4",
           [&](how o) { syr2(1, three, four, upper(square), o); });
    expect(invalid_argument, "has a negative size",
           [&](how o) { EXPECT_EQ(iamax(three.slice(0, -1), o), -1); });
    expect(invalid_argument, "has a null pointer", [&](how o) { EXPECT_EQ(nrm2(null, o), 0); });
    expect(invalid_argument, "has a null pointer", [&](how o) { swap_elements(three, null, o); });
    expect(invalid_argument, "has a null pointer",
           [&](how o) { gemv(1, {nullptr, 3, 4, 1, 3}, four, 0, three, o); });
    expect(invalid_argument, "y is conjugated",
           [&](how o) { copy(three, vector_view<cfloat>{other.data, 3, 1, true}, o); });
    expect(invalid_argument, "a has a unit diagonal",
           [&](how o) { symv(1, unit_lower(square), three, 0, other, o); });
    expect(invalid_argument, "max_threads is -2",
           [&](how o) { scal(2, three, {.max_threads = -2, .status = o.status}); });
    expect(overflow, "x (", [&](how o) { asum(as_vector(three.data, 3, INT64_MAX), o); });
    expect(overlap, "overlaps itself", [&](how o) { scal(2, as_vector(three.data, 3, 0), o); });
    expect(overlap, "overlaps itself", [&](how o) { ger(1, three, four, col_major(a.data, 3, 4, 2), o); });
    expect(overlap, "overlaps x", [&](how o) { axpy(1, four.slice(0, 3), four.slice(1, 3), o); });
    expect(overlap, "overlaps y", [&](how o) { rot(square.row(1), square.col(1), 0, 1, o); });
    expect(overlap, "overlaps a", [&](how o) { gemv(1, a, four, 0, a.col(3), o); });
    expect(overlap, "overlaps a", [&](how o) { trmv(upper(square), square.diagonal(), o); });
    expect(overlap, "overlaps x", [&](how o) { her(1, square.col(0), lower(square), o); });

    // What factorisations do, and what reads nothing.
    EXPECT_NO_THROW(swap_elements(a.row(0), a.row(2)));
    EXPECT_NO_THROW(ger(-1, a.col(0).slice(1, 2), a.row(0).slice(1, 3), a.block(1, 1, 2, 3)));
    EXPECT_NO_THROW(trsv(unit_lower(square), square.diagonal()));
    EXPECT_NO_THROW(dot(three, three));
    EXPECT_NO_THROW(gemv(0, {nullptr, 3, 3, 1, 3}, null, 2, three));
    EXPECT_NO_THROW(copy(vector_view<cfloat>{}, vector_view<cfloat>{}));
}

class counting_executor final : public executor {
public:
    int concurrency() const noexcept override { return 3; }

    void run(int threads, job work) override {
        most_threads = std::max(most_threads, threads);
        std::vector<std::jthread> others;
        for (int i = 1; i < threads; ++i) others.emplace_back(work);
    }

    int most_threads = 1;
};

TEST(vector_api, an_executor_gets_only_work_that_pays_and_gives_the_same_bits) {
    random_source random = random_for_this_test();
    for (const char* name : {"zdotc_sub", "dznrm2", "zaxpy", "zgemv", "zhemv", "zgeru"}) {
        const vector_routine& routine = routine_named(name);
        const index_t large = routine.has_matrix() ? 300 : 60'000;
        const vector_call call = draw_call(routine, large, large, random),
                          small = draw_call(routine, 30, 30, random);
        if (!is_chosen(call.seed)) continue;
        const auto on = [](const vector_call& what, int max_threads) {
            counting_executor threads;
            const context own({.executor = &threads});
            const auto run = [&](vector_trial& attempt) {
                run_in_cpp(attempt, {.max_threads = max_threads, .context = &own});
            };
            EXPECT_TRUE(have_same_bits(outcome_of(what, run), outcome_of(what))) << what.text();
            return threads.most_threads;
        };
        EXPECT_EQ((std::array{on(call, 0), on(call, 2), on(call, 1), on(small, 0)}), (std::array{3, 2, 1, 1}))
            << name;
    }
}

TEST(vector_api, a_context_chooses_its_own_kernels) {
    random_source random = random_for_this_test();
    const vector_call call = draw_call(routine_named("sgemv"), 100, 100, random);
    const context portable({.config = "portable"});
    const auto run = [&](vector_trial& attempt) { run_in_cpp(attempt, {.context = &portable}); };
    const vector_values expected = outcome_of(call, run);
    int sets_that_agree = 0;
    for_each_vector_set([&] {
        EXPECT_TRUE(have_same_bits(outcome_of(call, run), expected));
        sets_that_agree += have_same_bits(outcome_of(call), expected) ? 1 : 0;
    });
    // The others fuse their multiply-adds.
    EXPECT_EQ(sets_that_agree, 1);
}

/// A product is called plainly if `items` is 0, through a plan if it is 1, and otherwise as a batch of so
/// many.
void run_as_level3(vector_trial& attempt, bool as_row, int items, std::deque<vector_trial>& batch) {
    with_types(attempt, [&]<class T>(const typed_call<T>& typed) {
        const request<T> what = typed.as_level3(as_row);
        EXPECT_EQ(explain(what).path, "vector") << attempt.call.text();
        if (what.op != operation::gemm) return perform(what);
        if (items == 0) return gemm(what.alpha, what.a, what.b, what.beta, what.c);
        if (items == 1)
            return gemm_plan<T>(what.a, what.b, what.c)(what.alpha, what.a.data, what.b.data, what.beta,
                                                        what.c.data);
        std::vector<T*> outputs = {what.c.data};
        for (int i = 1; i < items; ++i)
            outputs.push_back(static_cast<T*>(batch.emplace_back(attempt.call).y.data));
        gemm_batch(items, what.alpha, what.a, what.b, what.beta, batched(what.c, outputs));
    });
}

TEST(vector_path, one_column_or_row_gives_the_bits_of_level_2) {
    random_source random = random_for_this_test();
    for (const vector_routine& routine : vector_routines()) {
        if (!is_in_cpp(routine) || !routine.takes(parameter::trans)) continue;
        for (int round = 0; round < 12; ++round) {
            const eager_threads threads(random.pick({1, 2, 3}));
            const vector_call call =
                draw_call(routine, random.size_up_to(220) + 32, random.size_up_to(220) + 32, random);
            if (!is_chosen(call.seed)) continue;
            std::deque<vector_trial> rest_of_batch;
            const vector_values expected = outcome_of(call);
            const auto run = [&](vector_trial& attempt) {
                run_as_level3(attempt, round % 2 == 0, round / 2, rest_of_batch);
            };
            bool agree = have_same_bits(outcome_of(call, run), expected);
            for (const vector_trial& item : rest_of_batch)
                agree = agree && have_same_bits(item.outcome(), expected);
            if (!agree)
                expect_no_fault(call.text() + ": level 3 gives other bits in round " + std::to_string(round));
        }
    }
}

}  // namespace
}  // namespace pentad::test
