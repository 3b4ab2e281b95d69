# To add a folder: name it in a subdir() line at the end, and give it a meson.build like this.
#
#   example_test = executable('example_test', 'example_test.cpp',
#     dependencies: [gtest_dep, support_dep, engine_dep],
#     override_options: test_options)
#   test('example', example_test, suite: ['sanitize', 'tsan'], timeout: test_timeout)
#
# gtest_dep has a main(). support_dep does not need gtest or the engine. blis_dep may be missing in a cross build.

# Compiling the tests costs more than running them; their hot loops are in support/.
test_options = ['optimization=0']
test_timeout = 600

if meson.is_cross_build()
  # Distributions ship GoogleTest's library for the build machine only, but its sources serve any.
  gtest_root = '/usr/src/googletest/googletest'
  gtest_includes = include_directories(gtest_root / 'include', is_system: true)
  gtest_lib = static_library('gtest', gtest_root / 'src/gtest-all.cc', gtest_root / 'src/gtest_main.cc',
    include_directories: [gtest_includes, include_directories(gtest_root, is_system: true)],
    override_options: test_options + ['warning_level=0'])
  gtest_dep = declare_dependency(link_with: gtest_lib, include_directories: gtest_includes,
    dependencies: threads_dep)
else
  gtest_dep = dependency('gtest', main: true)
endif

blis_dep = cpp.find_library('blis', required: not meson.is_cross_build())

subdir('support')
if not meson.is_cross_build()
  subdir('clients')
  subdir('opencl')
  subdir('install')
endif
subdir('structure')
subdir('ci')
subdir('kernels')
subdir('loops')
subdir('config')
subdir('runtime')
subdir('vectors')
subdir('factor')
subdir('weights')
subdir('model')
subdir('process')
subdir('api')
subdir('blas')
subdir('providers')
if not is_disabler(pentad_command)
  subdir('command')
  subdir('tutorial')
endif
subdir('compat')
subdir('headers')
