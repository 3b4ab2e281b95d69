# These tests replace malloc and limit the address space, which no sanitizer allows.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

# Unlike libpentad.so, a plugin with the static library inside is really unmapped by dlclose.
static_plugin = shared_module('static_plugin', link_whole: blas_lib, dependencies: api_dep,
  link_args: '-Wl,--version-script=' + pentad_blas_exports)

process_paths = ['-DOVERLAY_PATH="@0@"'.format(pentad_blas_lib.full_path()),
  '-DSTATIC_PLUGIN_PATH="@0@"'.format(static_plugin.full_path())]
trial_lib = static_library('trial', 'calls.cpp', 'own_process.cpp', 'stored_operand.cpp', 'trial.cpp',
  cpp_args: process_paths + cpp.get_supported_arguments('-fcx-limited-range'),
  dependencies: [gtest_dep, support_dep],
  override_options: ['optimization=1'])

process_test = executable('process_test',
  'factor_test.cpp', 'interposed.cpp', 'life_test.cpp', 'load_test.cpp', 'operands_test.cpp', 'settings_test.cpp',
  'thread_pools_test.cpp', 'vectors_test.cpp',
  cpp_args: process_paths,
  link_with: [trial_lib, vector_trial_lib],
  dependencies: [gtest_dep, support_dep, dl_dep, synthetic_machine_dep],
  export_dynamic: true,
  override_options: test_options)
test('process', process_test, depends: [pentad_blas_lib, static_plugin], timeout: test_timeout)
foreach machine : other_machines
  test('process_on_' + machine, process_test, args: '--gtest_filter=FloatingPoint.AnExactResult*',
    env: {'PENTAD_TEST_MACHINE': machine}, depends: [pentad_blas_lib, static_plugin], timeout: test_timeout)
endforeach

if not meson.is_cross_build()
  test('process_programs', pytest_python, args: pytest_args + files('test_programs.py'),
    env: pytest_env + {'TEST_CXX': cpp.cmd_array()[-1]},
    depends: [pentad_blas_lib, python_startup, synthetic_machine_lib], timeout: test_timeout)
endif

# It plans for CPUs that cannot run here, which takes the library's internals.
test('process_paths', executable('paths_test', 'paths_test.cpp',
    link_with: trial_lib,
    dependencies: [gtest_dep, support_dep, api_dep, synthetic_machine_dep],
    override_options: test_options),
  timeout: test_timeout)

tbb_dep = dependency('tbb', required: false, include_type: 'system')
# These link the library, for its C++ interface.
test('process_linked', executable('linked_test', 'interposed.cpp', 'nesting_test.cpp',
    cpp_args: tbb_dep.found() ? ['-DHAS_TBB'] : [],
    link_with: trial_lib,
    dependencies: [gtest_dep, support_dep, pentad_dep, dl_dep, synthetic_machine_dep, tbb_dep,
      dependency('openmp', required: false)],
    override_options: test_options),
  timeout: test_timeout)
