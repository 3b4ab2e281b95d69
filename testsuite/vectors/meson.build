# It reaches the library only through the BLAS symbols, so testsuite/process can use it on the shared one.
vector_trial_lib = static_library('vector_trial',
  'harness/call.cpp', 'harness/definition.cpp', 'harness/routines.cpp', 'harness/stored_array.cpp',
  'harness/trial.cpp',
  cpp_args: cpp.get_supported_arguments('-fcx-limited-range'),
  dependencies: [support_dep, dl_dep],
  override_options: get_option('b_sanitize') == 'none' ? ['optimization=1'] : test_options)

vectors_test = executable('vectors_test',
  'api_test.cpp', 'arguments_test.cpp', 'properties_test.cpp', 'rotations_test.cpp', 'special_values_test.cpp',
  'harness/sets.cpp', 'harness/verify.cpp', '../blas/handlers.cpp', '../support/effort.cpp',
  link_whole: blas_lib,
  link_with: [vector_trial_lib, twins_lib],
  dependencies: [gtest_dep, support_dep, api_dep],
  export_dynamic: true,
  override_options: test_options)

efforts = {'none': '1', 'thread': '0.05'}
test('vectors', vectors_test,
  env: {'PENTAD_TEST_EFFORT': efforts.get(get_option('b_sanitize'), '0.15')},
  suite: ['sanitize', 'tsan'],
  timeout: test_timeout)
test('vectors_quick', vectors_test, env: {'PENTAD_TEST_EFFORT': 'quick'}, suite: 'emulated', timeout: test_timeout)
