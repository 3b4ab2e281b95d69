# It loads this machine's OpenBLAS and BLIS.
if not meson.is_cross_build()
  test('providers', executable('providers_test', 'providers_test.cpp',
      link_with: pentad_blas_lib,
      dependencies: [gtest_dep, cases_dep, pentad_dep, dl_dep],
      override_options: test_options),
    timeout: test_timeout)
endif
