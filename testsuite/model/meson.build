if hwloc_dep.found()
  model_test = executable('model_test', 'scaling_test.cpp',
    link_with: model_lib,
    dependencies: [gtest_dep, engine_dep, hwloc_dep],
    override_options: test_options)
  test('model', model_test, timeout: test_timeout)
endif
