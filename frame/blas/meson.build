# The next definition of a symbol depends on who asks, so that part of os/ is the overlay's and not libpentad's.
overlay_sources = files('errors.cpp', 'extensions.cpp', 'gemm.cpp', 'host.cpp', 'level3.cpp',
  '../../os/symbol_scope.cpp')

# libpentad.so hides this, so the shared overlay has a copy. The archive uses that of libpentad.a.
blas_sources = overlay_sources + files('../../os/fork.cpp')
