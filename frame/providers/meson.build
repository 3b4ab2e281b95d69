providers_sources = files('blas_form.cpp', 'blas_library.cpp', 'directory.cpp')
