config_test = executable('config_test', 'registry_test.cpp', 'topology_test.cpp',
  cpp_args: os_args,
  dependencies: [gtest_dep, engine_dep, synthetic_machine_dep],
  override_options: test_options)
test('config', config_test, suite: 'sanitize', timeout: test_timeout)
foreach machine : other_machines + 'host'
  test('config_on_' + machine, config_test, env: {'PENTAD_TEST_MACHINE': machine}, timeout: test_timeout)
endforeach
