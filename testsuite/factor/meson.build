factor_oracles_lib = static_library('factor_oracles', 'oracles.cpp',
  cpp_args: cpp.get_supported_arguments('-fcx-limited-range'),
  dependencies: support_dep,
  override_options: get_option('b_sanitize') == 'none' ? ['optimization=1'] : test_options)

factor_test = executable('factor_test', 'api_test.cpp', 'engine_test.cpp', 'trial.cpp', '../support/effort.cpp',
  link_with: [factor_oracles_lib, twins_lib],
  dependencies: [gtest_dep, support_dep, api_dep],
  override_options: test_options)

test('factor', factor_test,
  env: {'PENTAD_TEST_EFFORT': get_option('b_sanitize') == 'none' ? '1' : '0.1'},
  suite: ['sanitize', 'tsan'],
  timeout: test_timeout)
test('factor_quick', factor_test, env: {'PENTAD_TEST_EFFORT': 'quick'}, suite: 'emulated', timeout: test_timeout)
