/* The C interface. */
#include <stdio.h>

#include <pentad/pentad.h>

int main(void) {
    const double a[] = {1, 2, 3, 4, 5, 6};
    const double b[] = {7, 8, 9, 10, 11, 12};
    double c[4];
    const pentad_status status =
        pentad_dgemm(PENTAD_ROW_MAJOR, PENTAD_NO_TRANS, PENTAD_NO_TRANS, 2, 2, 3, 1.0, a, 3, b, 2, 0.0, c, 2);
    if (status != PENTAD_OK) {
        fprintf(stderr, "%s\n", pentad_status_message(status));
        return 1;
    }
    printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
    return 0;
}
