/* A program for the C interface of release 1.0, which calls every function in it. */
#include <pentad/pentad.h>
#include <string.h>

#include "check.h"

static void multiply_real(void) {
    const float a[] = {1, 2, 3, 4, 5, 6}, b[] = {7, 8, 9, 10, 11, 12};
    float c[] = {1, 1, 1, 1};
    pentad_status status =
        pentad_sgemm(PENTAD_ROW_MAJOR, PENTAD_NO_TRANS, PENTAD_NO_TRANS, 2, 2, 3, 2, a, 3, b, 2, 3, c, 2);
    check(status == PENTAD_OK && c[0] == 119 && c[1] == 131 && c[2] == 281 && c[3] == 311, "pentad_sgemm");

    status =
        pentad_sgemm(PENTAD_ROW_MAJOR, PENTAD_NO_TRANS, PENTAD_NO_TRANS, 2, 2, 3, 2, a, 2, b, 2, 3, c, 2);
    check(status == PENTAD_INVALID_LDA && c[0] == 119, "an invalid argument");
    check(strstr(pentad_status_message(status), "lda") != NULL, "pentad_status_message");

    const double x[] = {1, 2, 3, 4, 5, 6}, y[] = {7, 8, 9, 10, 11, 12};
    double z[] = {1, 1, 1, 1};
    status = pentad_dgemm(PENTAD_COL_MAJOR, PENTAD_TRANS, PENTAD_TRANS, 2, 2, 3, 2, x, 3, y, 2, 3, z, 2);
    check(status == PENTAD_OK && z[0] == 119 && z[1] == 281 && z[2] == 131 && z[3] == 311, "pentad_dgemm");
}

/* i conj(1 + 2i) (3 + 4i) + 2 (5 + 6i) = 12 + 23i */
static void multiply_complex(void) {
    const float s[] = {0, 1, 1, 2, 3, 4, 2, 0};
    float c[] = {5, 6};
    pentad_status status = pentad_cgemm(PENTAD_COL_MAJOR, PENTAD_CONJ_TRANS, PENTAD_NO_TRANS, 1, 1, 1, s,
                                        s + 2, 1, s + 4, 1, s + 6, c, 1);
    check(status == PENTAD_OK && c[0] == 12 && c[1] == 23, "pentad_cgemm");

    const double d[] = {0, 1, 1, 2, 3, 4, 2, 0};
    double z[] = {5, 6};
    status = pentad_zgemm(PENTAD_ROW_MAJOR, PENTAD_CONJ_TRANS, PENTAD_TRANS, 1, 1, 1, d, d + 2, 1, d + 4, 1,
                          d + 6, z, 1);
    check(status == PENTAD_OK && z[0] == 12 && z[1] == 23, "pentad_zgemm");
}

int main(void) {
    multiply_real();
    multiply_complex();

    const int usual = pentad_get_num_threads();
    pentad_set_num_threads(usual == 3 ? 2 : 3);
    check(pentad_get_num_threads() == (usual == 3 ? 2 : 3), "pentad_set_num_threads");
    pentad_set_num_threads(0);
    check(pentad_get_num_threads() == usual, "zero restores the thread count");

#ifdef TODAYS_HEADERS
    char headers[32];
    snprintf(headers, sizeof headers, "%d.%d.%d", PENTAD_VERSION_MAJOR, PENTAD_VERSION_MINOR,
             PENTAD_VERSION_PATCH);
    check(strcmp(pentad_version(), headers) == 0, "the library has the version of its headers");
#endif
    check(strncmp(pentad_version(), "1.", 2) == 0, "pentad_version");
    return end_checks();
}
