// The headers that nearly every source file ends up parsing. See with_precompiled.sh.
#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <complex>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Only kernels are compiled for AVX2 and beyond.
#ifdef __AVX2__
#include <immintrin.h>

#include <xsimd/xsimd.hpp>
#endif

#ifdef PENTAD_PRECOMPILES_GTEST
#include <gtest/gtest.h>

#include <thread>
#endif
