#include "testsuite/vectors/harness/routines.hpp"

#include <algorithm>
#include <stdexcept>

namespace pentad::test {
namespace {

struct family {
    action does;
    std::initializer_list<const char*> names;  // in s, d, c and z; empty where there is none
    std::initializer_list<parameter> parameters;
};

std::vector<vector_routine> list_routines() {
    using enum action;
    using enum parameter;
    // clang-format off
    const family families[] = {
        {dot,   {"sdot", "ddot"},                            {n, x, incx, y, incy}},
        {dot,   {"dsdot"},                                   {n, x, incx, y, incy}},
        {dot,   {"sdsdot"},                                  {n, alpha, x, incx, y, incy}},
        {dot,   {"", "", "cdotu_sub", "zdotu_sub"},          {n, x, incx, y, incy, result}},
        {dot,   {"", "", "cdotc_sub", "zdotc_sub"},          {n, x, incx, y, incy, result}},
        {nrm2,  {"snrm2", "dnrm2", "scnrm2", "dznrm2"},      {n, x, incx}},
        {asum,  {"sasum", "dasum", "scasum", "dzasum"},      {n, x, incx}},
        {iamax, {"isamax", "idamax", "icamax", "izamax"},    {n, x, incx}},
        {copy,  {"scopy", "dcopy", "ccopy", "zcopy"},        {n, x, incx, y, incy}},
        {axpy,  {"saxpy", "daxpy", "caxpy", "zaxpy"},        {n, alpha, x, incx, y, incy}},
        {axpby, {"saxpby", "daxpby", "caxpby", "zaxpby"},    {n, alpha, x, incx, beta, y, incy}},
        {scal,  {"sscal", "dscal", "cscal", "zscal"},        {n, alpha, x, incx}},
        {scal,  {"", "", "csscal", "zdscal"},                {n, real_alpha, x, incx}},
        {swap,  {"sswap", "dswap", "cswap", "zswap"},        {n, x, incx, y, incy}},
        {rot,   {"srot", "drot", "csrot", "zdrot"},          {n, x, incx, y, incy, real_alpha, real_beta}},
        {rotm,  {"srotm", "drotm"},                          {n, x, incx, y, incy, rotation}},
        {mv,    {"sgemv", "dgemv", "cgemv", "zgemv"}, {trans, m, n, alpha, a, lda, x, incx, beta, y, incy}},
        {mv,    {"sgbmv", "dgbmv", "cgbmv", "zgbmv"}, {trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy}},
        {mv,    {"ssymv", "dsymv", "chemv", "zhemv"}, {uplo, n, alpha, a, lda, x, incx, beta, y, incy}},
        {mv,    {"ssbmv", "dsbmv", "chbmv", "zhbmv"}, {uplo, n, k, alpha, a, lda, x, incx, beta, y, incy}},
        {mv,    {"sspmv", "dspmv", "chpmv", "zhpmv"}, {uplo, n, alpha, a, x, incx, beta, y, incy}},
        {trmv,  {"strmv", "dtrmv", "ctrmv", "ztrmv"}, {uplo, trans, diag, n, a, lda, x, incx}},
        {trmv,  {"stbmv", "dtbmv", "ctbmv", "ztbmv"}, {uplo, trans, diag, n, k, a, lda, x, incx}},
        {trmv,  {"stpmv", "dtpmv", "ctpmv", "ztpmv"}, {uplo, trans, diag, n, a, x, incx}},
        {trsv,  {"strsv", "dtrsv", "ctrsv", "ztrsv"}, {uplo, trans, diag, n, a, lda, x, incx}},
        {trsv,  {"stbsv", "dtbsv", "ctbsv", "ztbsv"}, {uplo, trans, diag, n, k, a, lda, x, incx}},
        {trsv,  {"stpsv", "dtpsv", "ctpsv", "ztpsv"}, {uplo, trans, diag, n, a, x, incx}},
        {rank1, {"sger", "dger", "cgeru", "zgeru"},   {m, n, alpha, x, incx, y, incy, a, lda}},
        {rank1, {"", "", "cgerc", "zgerc"},           {m, n, alpha, x, incx, y, incy, a, lda}},
        {rank1, {"ssyr", "dsyr", "cher", "zher"},     {uplo, n, real_alpha, x, incx, a, lda}},
        {rank1, {"sspr", "dspr", "chpr", "zhpr"},     {uplo, n, real_alpha, x, incx, a}},
        {rank2, {"ssyr2", "dsyr2", "cher2", "zher2"}, {uplo, n, alpha, x, incx, y, incy, a, lda}},
        {rank2, {"sspr2", "dspr2", "chpr2", "zhpr2"}, {uplo, n, alpha, x, incx, y, incy, a}},
    };
    // clang-format on
    std::vector<vector_routine> routines;
    for (const family& each : families) {
        const char* type = "sdcz";
        for (const char* name : each.names) {
            if (*name != 0) routines.push_back({name, *type, each.does, each.parameters});
            ++type;
        }
    }
    return routines;
}

}  // namespace

bool vector_routine::takes(parameter wanted) const {
    return std::find(parameters.begin(), parameters.end(), wanted) != parameters.end();
}

const std::vector<vector_routine>& vector_routines() {
    static const std::vector<vector_routine> routines = list_routines();
    return routines;
}

const vector_routine& routine_named(const std::string& name) {
    for (const vector_routine& each : vector_routines())
        if (each.name == name) return each;
    throw std::invalid_argument("no routine is named " + name);
}

precision precision_of_type(char type) {
    if (type == 's' || type == 'd') return type == 's' ? precision_of<float> : precision_of<double>;
    return type == 'c' ? precision_of<cfloat> : precision_of<cdouble>;
}

cdouble rounded_to(char type, cdouble x) {
    const auto round = [&](double part) {
        return type == 's' || type == 'c' ? static_cast<float>(part) : part;
    };
    return {round(x.real()), type == 'c' || type == 'z' ? round(x.imag()) : 0};
}

}  // namespace pentad::test
