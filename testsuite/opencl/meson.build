# Only PoCL, whatever other platforms the machine has, with two devices for one context. Optimising CLBlast's
# kernels would take a minute, and they run for milliseconds.
pocl_env = {'OCL_ICD_VENDORS': 'pocl.icd', 'POCL_DEVICES': 'pthread pthread',
  'POCL_EXTRA_BUILD_FLAGS': '-cl-opt-disable',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache'}

if with_opencl
  opencl_test = executable('opencl_test', 'opencl_test.cpp',
    dependencies: [gtest_dep, threads_dep, pentad_opencl_dep],
    override_options: test_options)
  test('opencl', opencl_test, env: pocl_env, priority: 1, timeout: test_timeout)
endif
