weight_twins_lib = static_library('weight_twins', 'twins.cpp',
  link_with: software_unit_lib,
  cpp_args: kernel_args,
  include_directories: internal_includes,
  override_options: test_options + ['b_sanitize=none'])

weights_test = executable('weights_test', 'api_test.cpp', 'engine_test.cpp', 'shipped.cpp', '../support/effort.cpp',
  link_with: [twins_lib, weight_twins_lib],
  dependencies: [gtest_dep, support_dep, api_dep],
  override_options: test_options)

test('weights', weights_test,
  env: {'PENTAD_TEST_EFFORT': get_option('b_sanitize') == 'none' ? '1' : 'quick'},
  suite: ['sanitize', 'tsan'],
  timeout: test_timeout)
test('weights_quick', weights_test, env: {'PENTAD_TEST_EFFORT': 'quick'}, suite: 'emulated', timeout: test_timeout)
if not meson.is_cross_build()
  test('weights_peers', pytest_python, args: pytest_args + files('test_peers.py'), env: pytest_env,
    depends: pentad_lib, suite: 'clients', timeout: test_timeout)
endif
