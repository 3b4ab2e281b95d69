# Before 1.5.2, CLBlast kept one program for a context and crashed on the context's second device.
clblast_dep = dependency('clblast', version: '>=1.5.2', method: 'pkg-config', required: optional['opencl'])
opencl_dep = dependency('OpenCL', method: 'pkg-config', required: optional['opencl'])
with_opencl = clblast_dep.found() and opencl_dep.found()

if with_opencl
  opencl_version_dep = declare_dependency(compile_args: '-DCL_TARGET_OPENCL_VERSION=120')
  opencl_exports = meson.current_source_dir() / 'exports.map'
  # From api_lib it takes only the error reporting and the overlap test, which libpentad hides.
  pentad_opencl_lib = shared_library('pentad-opencl', 'gemm.cpp', 'operand.cpp',
    dependencies: [clblast_dep, opencl_dep, opencl_version_dep, api_dep],
    gnu_symbol_visibility: 'inlineshidden',
    link_args: '-Wl,--version-script=' + opencl_exports,
    link_depends: opencl_exports,
    version: meson.project_version(),
    install: true)
  pentad_opencl_dep = declare_dependency(link_with: pentad_opencl_lib,
    dependencies: [pentad_dep, opencl_dep, opencl_version_dep])
endif
