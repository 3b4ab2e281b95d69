test('config', executable('config_test', 'registry_test.cpp', 'topology_test.cpp',
    cpp_args: os_args,
    dependencies: [gtest_dep, engine_dep],
    override_options: test_options),
  suite: 'sanitize', timeout: test_timeout)
