providers_sources = files('blas_library.cpp', 'directory.cpp')
