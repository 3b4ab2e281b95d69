// The C++ interface.
#include <cstdio>

#include <pentad/pentad.hpp>

int main() {
    const float a[] = {1, 2, 3, 4, 5, 6};
    const float b[] = {7, 8, 9, 10, 11, 12};
    float c[4];
    pentad::gemm(1.0f, pentad::row_major(a, 2, 3), pentad::row_major(b, 3, 2), 0.0f,
                 pentad::row_major(c, 2, 2));
    std::printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
}
