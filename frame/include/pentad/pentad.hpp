// The whole C++ interface, apart from <pentad/opencl.hpp> and the adapters in <pentad/executors/>.
// docs/api.md is the reference.
#pragma once

#include <pentad/batch.hpp>
#include <pentad/bfloat16.hpp>
#include <pentad/executor.hpp>
#include <pentad/factor.hpp>
#include <pentad/float16.hpp>
#include <pentad/gemm.hpp>
#include <pentad/level3.hpp>
#include <pentad/plan.hpp>
#include <pentad/provider.hpp>
#include <pentad/vectors.hpp>
#include <pentad/weights.hpp>
