# What the compiler of this build says about the public headers.
if not meson.is_cross_build()
  test('compile errors', find_program('compile_errors_test.py'),
    args: cpp.cmd_array() + (with_opencl ? ['-DWITH_OPENCL', '-DCL_TARGET_OPENCL_VERSION=120'] : []),
    timeout: test_timeout)
endif
