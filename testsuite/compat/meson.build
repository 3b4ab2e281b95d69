# The compatibility gate: what was built with release 1.0 must run on today's libraries, and must build again
# with today's headers. release-1.0/ is a record of that release, and is never edited.
add_languages('c', native: false)

compat_headers = {
  # As system headers, since no later compiler's or linter's warning about them could be heeded.
  'released': declare_dependency(include_directories: include_directories('release-1.0/include', is_system: true)),
  'today': declare_dependency(include_directories: public_includes, compile_args: '-DTODAYS_HEADERS'),
}
compat_programs = {}
foreach age, headers : compat_headers
  how = {'dependencies': headers, 'override_options': test_options}
  kernel = shared_library('compat_kernel_' + age, 'clients/kernel.cpp', kwargs: how)
  cpp_client = executable('cpp_' + age, 'clients/client.cpp', link_with: [pentad_lib, kernel], kwargs: how)
  c_client = executable('c_' + age, 'clients/client.c', link_with: pentad_lib, kwargs: how)
  layout = executable('layout_' + age, 'layout.cpp',
    cpp_args: ['-Wno-invalid-offsetof'] + (with_opencl ? ['-DWITH_OPENCL'] : []),
    kwargs: how)
  compat_programs += {f'KERNEL_@age@': kernel, f'CPP_@age@': cpp_client, f'C_@age@': c_client, f'LAYOUT_@age@': layout}
  test('compat C++ ' + age, cpp_client, args: kernel, suite: 'compat', timeout: test_timeout)
  test('compat C ' + age, c_client, suite: 'compat', timeout: test_timeout)

  if with_opencl and not meson.is_cross_build()
    opencl_client = executable('opencl_' + age, 'clients/opencl_client.cpp',
      link_with: [pentad_opencl_lib, pentad_lib],
      dependencies: [headers, opencl_dep, opencl_version_dep],
      override_options: test_options)
    compat_programs += {f'OPENCL_@age@': opencl_client, 'LIBPENTAD_OPENCL': pentad_opencl_lib}
    # Last, when the test of OpenCL has left its compiled kernels in PoCL's cache.
    test('compat OpenCL ' + age, opencl_client, env: pocl_env, priority: -1, suite: 'compat', timeout: test_timeout)
  endif
endforeach

test('compat BLAS', executable('blas_client', 'clients/blas_client.c',
    link_with: pentad_blas_lib,
    export_dynamic: true,
    override_options: test_options),
  suite: 'compat',
  timeout: test_timeout)

if not meson.is_cross_build()
  compat_programs += {'LIBPENTAD': pentad_lib, 'LIBPENTAD_BLAS': pentad_blas_lib}
  compat_environment = {'VERSION_SCRIPT': meson.project_build_root() / 'exports.map'}
  compat_targets = []
  foreach name, program : compat_programs
    compat_environment += {name.to_upper(): program.full_path()}
    compat_targets += program
  endforeach
  test('compat binaries', find_program('binaries_test.py'),
    env: compat_environment,
    depends: compat_targets,
    suite: 'compat',
    timeout: test_timeout)
  if not is_disabler(pentad_command)
    test('compat command', find_program('command_test.py'),
      env: compat_environment + command_environment,
      depends: [compat_targets, pentad_command],
      suite: 'compat',
      timeout: test_timeout)
  endif
endif
