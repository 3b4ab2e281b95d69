support_lib = static_library('test_support', 'guarded_buffer.cpp', 'matrix.cpp', 'model.cpp', 'reference.cpp',
  cpp_args: ['-frounding-math'],
  include_directories: internal_includes,
  override_options: ['optimization=1'],
  pic: true)
support_dep = declare_dependency(link_with: support_lib, include_directories: internal_includes,
  dependencies: threads_dep)

test('support', executable('support_test', 'support_test.cpp',
    dependencies: [gtest_dep, support_dep],
    override_options: test_options),
  timeout: test_timeout)
