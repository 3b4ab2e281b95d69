api_sources = files(
  'batch.cpp', 'c_interface.cpp', 'call_log.cpp', 'checks.cpp', 'context.cpp', 'dispatch.cpp', 'explanation.cpp',
  'failure.cpp', 'finish.cpp', 'footprint.cpp', 'gemm.cpp', 'packed.cpp', 'plan.cpp', 'product_checks.cpp',
  'request.cpp', 'site.cpp', 'standing_aside.cpp', 'unchecked.cpp')

# -fopenmp-simd only lets a marked loop be vectorised. It links no OpenMP runtime.
api_args = ['-DPENTAD_VERSION="@0@"'.format(meson.project_version()), '-fopenmp-simd']
