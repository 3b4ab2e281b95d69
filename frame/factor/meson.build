factor_sources = files('blas.cpp', 'engine.cpp', 'panels.cpp')
