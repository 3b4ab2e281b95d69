#include "frame/runtime/thread_variables.hpp"

#include <initializer_list>

#include "config/text.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::detail {
namespace {

int count_in(const char* variable) { return positive_number(environment_value(variable)).value_or(0); }

/// A library reads the first of its variables that is set.
os::thread_limit first_of(std::initializer_list<const char*> variables) {
    for (const char* name : variables) {
        if (const int threads = count_in(name); threads > 0) return {threads, name};
    }
    return {};
}

/// From a list such as "MKL_DOMAIN_ALL=2, MKL_DOMAIN_BLAS 1", where MKL takes almost any separator.
int count_for_mkl_domain(std::string_view domain) {
    bool is_next = false;
    for (std::string_view list = environment_value("MKL_DOMAIN_NUM_THREADS"); !list.empty();) {
        const std::string_view word = take_field(list, " \t,;:=");
        if (word.empty()) continue;
        if (is_next) return positive_number(word).value_or(0);
        is_next = equals_ignoring_case(word, domain);
    }
    return 0;
}

os::thread_limit limit_for_mkl() {
    if (const int threads = count_for_mkl_domain("MKL_DOMAIN_BLAS"); threads > 0)
        return {threads, "MKL_DOMAIN_NUM_THREADS"};
    const os::thread_limit general = first_of({"MKL_NUM_THREADS"});
    return general.threads > 0
               ? general
               : os::thread_limit{count_for_mkl_domain("MKL_DOMAIN_ALL"), "MKL_DOMAIN_NUM_THREADS"};
}

/// BLIS may be given a count for each of its five loops, and then uses their product.
os::thread_limit limit_for_blis() {
    std::int64_t product = 0;
    for (const char* loop : {"BLIS_JC_NT", "BLIS_PC_NT", "BLIS_IC_NT", "BLIS_JR_NT", "BLIS_IR_NT"}) {
        if (const int ways = count_in(loop); ways > 0)
            product = std::min<std::int64_t>(std::max<std::int64_t>(product, 1) * ways, INT32_MAX);
    }
    return product > 0 ? os::thread_limit{static_cast<int>(product), "BLIS_*_NT"}
                       : first_of({"BLIS_NUM_THREADS", "BLIS_NT"});
}

}  // namespace

thread_variables read_thread_variables() noexcept {
    // OpenMP lists a count for each level of nesting.
    std::string_view levels = environment_value("OMP_NUM_THREADS");
    thread_variables read{.openmp = positive_number(take_field(levels, ",")).value_or(0)};
    for (const os::thread_limit& limit :
         {first_of({"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS"}), limit_for_mkl(), limit_for_blis(),
          first_of({"VECLIB_MAXIMUM_THREADS"}), first_of({"OMP_THREAD_LIMIT"})}) {
        read.lowest.lower_to(limit);
    }
    return read;
}

}  // namespace pentad::detail
