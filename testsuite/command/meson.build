search_test = executable('search_test', 'search_test.cpp',
  dependencies: gtest_dep,
  objects: workbench_lib.extract_objects('tune/search.cpp'),
  include_directories: internal_includes,
  override_options: test_options)
test('tune search', search_test, timeout: test_timeout)

vector_checker_test = executable('vector_checker_test', 'vector_checker_test.cpp',
  dependencies: [gtest_dep, checker_dep, api_dep],
  link_with: workbench_lib,
  override_options: test_options)
test('vector checker', vector_checker_test, timeout: test_timeout)

outside_kernel = shared_module('outside_kernel', 'outside_kernel.cpp',
  include_directories: public_includes, name_prefix: '', override_options: ['optimization=1'])
faulty_blas = shared_module('faulty_blas', 'faulty_blas.cpp')

command_environment = {
  'COMMAND': pentad_command.full_path(),
  'OUTSIDE_KERNEL': outside_kernel.full_path(),
  'FAULTY_BLAS': faulty_blas.full_path(),
  'STUDIES': studies.length() > 0 ? studies[0].full_path() : '',
  'PYTHONPATH': meson.current_source_dir(),
  'PYTHONDONTWRITEBYTECODE': '1',
}
foreach name : ['bench', 'check', 'info', 'logs', 'run', 'shapes', 'tables']
  test('command ' + name, find_program('python3'),
    args: ['-m', 'unittest', 'test_' + name],
    env: command_environment,
    depends: [pentad_command, pentad_blas_lib, python_startup, outside_kernel, faulty_blas, studies],
    timeout: test_timeout)
endforeach
