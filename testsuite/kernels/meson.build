software_unit_lib = static_library('software_unit', 'software_unit.cpp',
  include_directories: internal_includes,
  override_options: ['optimization=2'])

twins_lib = static_library('test_twins', 'twins.cpp',
  link_with: software_unit_lib,
  cpp_args: kernel_args,
  include_directories: internal_includes,
  override_options: test_options + ['b_sanitize=none'])

# A cross build is the only one that has the other architecture's kernels.
if get_option('b_sanitize') == 'none'
  test('machine_code', find_program('machine_code_test.py'),
    args: kernel_libs,
    suite: meson.is_cross_build() ? ['emulated'] : [],
    timeout: test_timeout)
endif
