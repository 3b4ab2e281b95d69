test('runtime', executable('runtime_test', 'team_test.cpp', 'resources_test.cpp',
    cpp_args: ['-frounding-math'],
    dependencies: [gtest_dep, engine_dep],
    override_options: test_options),
  suite: ['sanitize', 'tsan'], timeout: test_timeout)
