runtime_test = executable('runtime_test', 'team_test.cpp', 'server_test.cpp', 'resources_test.cpp',
  'handoff_test.cpp',
  cpp_args: ['-frounding-math'],
  dependencies: [gtest_dep, api_dep, synthetic_machine_dep],
  override_options: test_options)
test('runtime', runtime_test, args: '--gtest_filter=-Server.*', suite: ['sanitize', 'tsan'], timeout: test_timeout)
test('runtime_on_a_server', runtime_test, args: '--gtest_filter=Server.*', env: {'PENTAD_TEST_MACHINE': 'xeon'},
  suite: ['sanitize', 'tsan'], timeout: test_timeout)
foreach machine : other_machines
  test('runtime_on_' + machine, runtime_test, args: '--gtest_filter=ThreadCount.*:Placement.*:Pool.Wakes*',
    env: {'PENTAD_TEST_MACHINE': machine}, timeout: test_timeout)
endforeach
