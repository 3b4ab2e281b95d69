project('pentad', 'cpp',
  version: '1.0.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2', 'b_lto=false'])

cpp = meson.get_compiler('cpp')

# The summation order is a promise, so the compiler may not fuse a multiply and an add unasked.
add_project_arguments('-ffp-contract=off', '-fno-plt', language: 'cpp')

public_includes = include_directories('frame/include')
internal_includes = [include_directories('.'), public_includes]

threads_dep = dependency('threads')
dl_dep = cpp.find_library('dl', required: false)
xsimd_dep = dependency('xsimd', include_type: 'system')
hwloc_dep = dependency('hwloc', required: get_option('hwloc').enabled() or
  (get_option('hwloc').auto() and not meson.is_cross_build()))

subdir('kernels')
subdir('config')
subdir('frame')
