#include <iostream>
#include <pentad/pentad.hpp>

int main() {
    const float a[] = {1, 2, 3, 4, 5, 6};  // 2 x 3, row by row
    float c[4];
    const auto view = pentad::row_major(a, 2, 3);
    pentad::gemm(1.0F, view, transposed(view), 0.0F, pentad::row_major(c, 2, 2));  // C = A A'
    std::cout << c[0] << ' ' << c[1] << '\n' << c[2] << ' ' << c[3] << '\n';
    return c[0] == 14 && c[1] == 32 && c[2] == 32 && c[3] == 77 ? 0 : 1;
}
