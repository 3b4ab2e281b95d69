// Comes before the first line that needs C++20, so that the first error names the cause.
#pragma once

#if __cplusplus <= 201703L
#error "Pentad's C++ interface needs C++20: compile with -std=c++20, or use <pentad/pentad.h>"
#endif
