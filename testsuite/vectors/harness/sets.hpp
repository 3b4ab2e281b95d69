// Puts each set of vector kernels in turn behind the BLAS symbols and the default context.
#pragma once

#include <functional>

namespace pentad::test {

/// Those of the catalog that this CPU can run, and the twin of AVX-512's.
void for_each_vector_set(const std::function<void()>& body);

/// While this lives, a call uses up to that many threads whether or not they pay.
class eager_threads {
public:
    explicit eager_threads(int count);
    eager_threads(const eager_threads&) = delete;
    eager_threads& operator=(const eager_threads&) = delete;
    ~eager_threads();
};

}  // namespace pentad::test
