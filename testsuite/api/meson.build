cases_lib = static_library('test_cases', 'cases.cpp',
  dependencies: support_dep,
  override_options: test_options)
cases_dep = declare_dependency(link_with: cases_lib, dependencies: support_dep)

api_test = executable('api_test', 'accuracy_test.cpp', 'errors_test.cpp', 'inference_test.cpp', 'operations_test.cpp',
  cpp_args: '-DPENTAD_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [gtest_dep, cases_dep, api_dep],
  override_options: test_options)
test('api', api_test, suite: ['sanitize', 'tsan'], timeout: test_timeout)
foreach machine : preloaded_machines
  test('api_on_' + machine, api_test, args: '--gtest_filter=contexts.*:*plan*',
    env: machine_preload + {'PENTAD_TEST_MACHINE': machine}, depends: synthetic_machine_lib, timeout: test_timeout)
endforeach

examples = meson.project_source_root() / 'docs/examples'
foreach name : ['first', 'transformer']
  test('example_' + name, executable('example_' + name, examples / name + '.cpp',
      dependencies: pentad_dep,
      override_options: name == 'first' ? test_options : []),
    timeout: test_timeout)
endforeach

eigen_dep = dependency('eigen3', include_type: 'system', required: false)
if eigen_dep.found()
  test('example_eigen_provider', executable('example_eigen_provider', examples / 'eigen_provider.cpp',
      dependencies: [pentad_dep, eigen_dep],
      override_options: test_options),
    timeout: test_timeout)
endif
