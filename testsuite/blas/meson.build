blas_test = executable('blas_test', 'extensions_test.cpp', 'handlers.cpp', 'host.cpp', 'symbols_test.cpp',
  link_with: pentad_blas_lib,
  dependencies: [gtest_dep, cases_dep, dl_dep],
  export_dynamic: true,
  override_options: test_options)
test('blas', blas_test, suite: 'sanitize', timeout: test_timeout)
test('blas_wide_host', blas_test, args: '--gtest_filter=symbols.*64_bits', env: {'TEST_WIDE_HOST': '1'},
  suite: 'sanitize', timeout: test_timeout)

if not meson.is_cross_build()
  python = find_program('python3')
  test('exports', python, args: [files('exports_test.py'), pentad_lib, pentad_blas_lib, meson.project_version()],
    timeout: test_timeout)
  test('log', python, args: [files('log_test.py'), pentad_blas_lib], timeout: test_timeout)
endif
