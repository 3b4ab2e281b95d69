harness_args = ['-DPENTAD_TEST_HAS_BLIS=' + blis_dep.found().to_string()]

harness_lib = static_library('test_harness',
  'harness/circumstances.cpp', 'harness/draw.cpp', 'harness/hints.cpp', 'harness/oracles.cpp',
  'harness/plainest.cpp', 'harness/product_case.cpp', 'harness/scalar_kernel.cpp', 'harness/scenario.cpp',
  'harness/shape.cpp', 'harness/subjects.cpp', 'harness/triangular_case.cpp', 'harness/values.cpp',
  cpp_args: harness_args,
  dependencies: [support_dep],
  override_options: get_option('b_sanitize') == 'none' ? ['optimization=g'] : test_options)

engine_test = executable('engine_test',
  'gemm_test.cpp', 'hints_test.cpp', 'inference_test.cpp', 'level3_test.cpp', 'own_method_test.cpp',
  'paths_test.cpp', 'property_test.cpp', 'matrix_unit_test.cpp', 'normwise_test.cpp', 'unit_order_test.cpp',
  '../kernels/twins_test.cpp', '../plan/plan_test.cpp',
  'harness/fields.cpp', 'harness/main.cpp', 'harness/workspace.cpp', '../support/effort.cpp',
  cpp_args: harness_args,
  link_with: [harness_lib, twins_lib],
  dependencies: [gtest_dep, support_dep, checker_dep, engine_dep, blis_dep],
  override_options: test_options)

efforts = {'none': '1', 'thread': '0.05'}
test('engine', engine_test,
  env: {'PENTAD_TEST_EFFORT': efforts.get(get_option('b_sanitize'), '0.15')},
  suite: ['sanitize', 'tsan'],
  timeout: test_timeout)
test('engine_quick', engine_test, env: {'PENTAD_TEST_EFFORT': 'quick'}, suite: 'emulated', timeout: test_timeout)
foreach machine : preloaded_machines
  test('engine_on_' + machine, engine_test, args: '--gtest_filter=plan.*:paths.*:own_method.*',
    env: machine_preload + {'PENTAD_TEST_MACHINE': machine, 'PENTAD_TEST_EFFORT': 'quick'},
    depends: synthetic_machine_lib, timeout: test_timeout)
endforeach
