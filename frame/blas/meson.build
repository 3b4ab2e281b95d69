# The libraries that stand alone have these objects too.
error_source = files('errors.cpp')
symbol_sources = error_source + files('extensions.cpp', 'gemm.cpp', 'level1.cpp', 'level2.cpp', 'level3.cpp')

# The next definition of a symbol depends on who asks, so that part of os/ is the overlay's and not libpentad's.
host_sources = files('host.cpp', 'host_symbols.cpp', 'host_width.cpp', '../../os/symbol_scope.cpp')
lapack_source = files('lapack.cpp')
overlay_sources = symbol_sources + lapack_source + host_sources

# libpentad.so hides these, so the shared overlay has copies. The archive uses those of libpentad.a.
blas_sources = overlay_sources + files('../../os/fork.cpp', '../../os/shared_object.cpp', '../../os/thread_flag.cpp')
