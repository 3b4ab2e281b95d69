project('pentad', 'cpp',
  version: '1.1.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2', 'b_lto=false'])

cpp = meson.get_compiler('cpp')

# The summation order is a promise, so the compiler may not fuse a multiply and an add unasked.
add_project_arguments('-ffp-contract=off', '-fno-plt', language: 'cpp')

public_includes = include_directories('frame/include')
internal_includes = [include_directories('.'), public_includes]

threads_dep = dependency('threads')
dl_dep = cpp.find_library('dl', required: false)
xsimd_dep = dependency('xsimd', include_type: 'system', required: false)
if xsimd_dep.found()
  assert(xsimd_dep.version().version_compare('>=8.1'), 'Pentad needs xsimd 8.1 or later')
else
  # It is only headers, so a cross compiler may see it without any package file for the host.
  cpp.has_header('xsimd/xsimd.hpp', required: true)
endif
hwloc_dep = dependency('hwloc', version: '>=2.1', required: get_option('hwloc').enabled() or
  (get_option('hwloc').auto() and not meson.is_cross_build()))

# A parent project gets only the libraries, unless it asks for more.
optional = {}
foreach name : ['tests', 'opencl']
  optional += {name: get_option(name).disable_auto_if(meson.is_subproject())}
endforeach

subdir('os')
subdir('kernels')
subdir('config')
subdir('frame')

# A wheel holds no symbolic links, so there each library is named by its SONAME. And meson-python moves libdir
# deep into site-packages, whereas pip unpacks datadir at the top of the environment, beside bin/.
is_wheel = get_option('wheel')
library_version = is_wheel ? meson.project_version().split('.')[0] : meson.project_version()
library_folder = is_wheel ? get_option('datadir') / get_option('libdir') : get_option('libdir')

# Never unloaded, because the pool's threads run its code.
shared_link_args = ['-Wl,-z,nodelete']
pentad_exports = configure_file(input: 'frame/api/exports.map.in', output: 'exports.map',
  configuration: {'VERSION': meson.project_version()})
pentad_lib = shared_library('pentad',
  link_whole: api_lib,
  dependencies: engine_dep,
  link_args: [shared_link_args, '-Wl,-Bsymbolic-functions',
    '-Wl,--version-script=' + meson.current_build_dir() / 'exports.map'],
  link_depends: pentad_exports,
  version: library_version,
  install_dir: library_folder,
  install: true)
pentad_dep = declare_dependency(link_with: pentad_lib, include_directories: public_includes)

pentad_blas_exports = meson.current_source_dir() / 'frame/blas/exports.map'
pentad_blas_lib = shared_library('pentad_blas',
  link_whole: blas_lib,
  link_with: pentad_lib,
  link_args: shared_link_args + ['-Wl,--version-script=' + pentad_blas_exports],
  link_depends: pentad_blas_exports,
  version: library_version,
  install_dir: library_folder,
  install_rpath: '$ORIGIN',
  install: true)

subdir('blas')

# `pentad run` puts this on Python's path. It is one file beside the overlay, so the two are found in one way.
python_startup = custom_target(output: 'pentad_python.zip',
  input: ['packaging/startup/sitecustomize.py', 'packaging/pentad_threadpoolctl.py'],
  command: [find_program('python3', native: true), '-m', 'zipfile', '--create', '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: library_folder)

alias_target('libraries', pentad_lib, pentad_blas_lib, standalone_libs['32'], standalone_libs['64'], lapack_libs,
  python_startup)

subdir('bench')
pentad_command = executable('pentad', dependencies: command_dep, install: true)

subdir('frame/opencl')
if not is_wheel
  subdir('packaging')
endif

if optional['tests'].enabled() or (optional['tests'].auto() and
    cpp.has_header('gtest/gtest.h') and cpp.find_library('blis', required: false).found())
  subdir('testsuite/machines')
  subdir('testsuite')
endif
