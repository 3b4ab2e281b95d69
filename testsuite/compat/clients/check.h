/* How the clients report, in C and C++: one line of the Test Anything Protocol for each check. */
#ifndef PENTAD_COMPAT_CHECK_H
#define PENTAD_COMPAT_CHECK_H

#include <stdio.h>

static int checks_made, checks_failed;

static inline void check(int holds, const char* what) {
    checks_failed += !holds;
    printf("%s %d - %s\n", holds ? "ok" : "not ok", ++checks_made, what);
    fflush(stdout);
}

/* The program's exit code. */
static inline int end_checks(void) {
    printf("1..%d\n", checks_made);
    return checks_failed != 0;
}

#endif
