blas_sources = files('extensions.cpp', 'gemm.cpp', 'level3.cpp', 'routine.cpp')
