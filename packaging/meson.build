# What other projects see: the archives, the headers, pkg-config, CMake and Meson dependencies.

install_subdir('../frame/include/pentad', install_dir: get_option('includedir'),
  exclude_files: with_opencl ? [] : ['opencl.hpp'])
install_data('pentad_threadpoolctl.py', install_dir: get_option('datadir') / 'pentad/python')

# The archives hold the objects of the shared libraries, so nothing is compiled twice.
pentad_archive = static_library('pentad', link_whole: api_lib, link_with: [engine_lib, kernel_libs],
  dependencies: [threads_dep, hwloc_dep, dl_dep], pic: true, install: true)
pentad_blas_archive = static_library('pentad_blas', objects: blas_lib.extract_objects(overlay_sources),
  pic: true, install: true)
installed_targets = [pentad_lib, pentad_blas_lib, pentad_archive, pentad_blas_archive, standalone_libs['32'],
  standalone_libs['64']]
if cli11_dep.found()
  installed_targets += pentad_command
endif

keep_overlay = '--push-state,--no-as-needed,--whole-archive'
# The overlay never defines this, and calls it to learn the width of the integers of a host that is an archive.
keep_host = '--no-as-needed,--undefined=zdotu_'
system_blas_dep = cpp.find_library('blas', required: false)

pentad_static_dep = declare_dependency(link_with: pentad_archive, include_directories: public_includes)
meson.override_dependency('pentad', pentad_dep, static: false)
meson.override_dependency('pentad', pentad_static_dep, static: true)
meson.override_dependency('pentad-blas',
  declare_dependency(link_with: pentad_blas_lib,
    link_args: '-Wl,@0@,@1@,--pop-state'.format(keep_overlay, pentad_blas_lib.full_path()),
    dependencies: [pentad_dep, system_blas_dep]),
  static: false)
meson.override_dependency('pentad-blas',
  declare_dependency(link_whole: pentad_blas_archive, dependencies: [pentad_static_dep, system_blas_dep]),
  static: true)

packages = ['pentad', 'pentad-blas']
if with_opencl
  packages += 'pentad-opencl'
  installed_targets += [pentad_opencl_lib, static_library('pentad-opencl',
    objects: pentad_opencl_lib.extract_all_objects(recursive: false), pic: true, install: true)]
  meson.override_dependency('pentad-opencl', pentad_opencl_dep)
endif

# What libpentad.a needs, even when a C or Fortran compiler links it.
private_libraries = hwloc_dep.found() ? ['hwloc'] : []
private_libraries += cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') == '' ? 'stdc++' : 'c++'
private_libraries += ['m', 'dl', 'pthread']

# The package files find the prefix from their own place, unless the libraries are installed outside it.
libdir = get_option('libdir')
steps_up = []
foreach folder : libdir.strip('/').split('/')
  steps_up += '..'
endforeach
libdir_to_prefix = libdir.startswith('/') ? get_option('prefix') : '/'.join(steps_up)

package_facts = {
  'VERSION': meson.project_version(),
  'KEEP_OVERLAY': keep_overlay,
  'KEEP_HOST': keep_host,
  'PRIVATE_LIBRARIES': ' '.join(private_libraries),
  'PRIVATE_FLAGS': '-l' + ' -l'.join(private_libraries),
  'PC_PREFIX': '${pcfiledir}/..' / libdir_to_prefix,
  'PC_LIBDIR': '${prefix}' / libdir,
  'PC_INCLUDEDIR': '${prefix}' / get_option('includedir'),
  'CMAKE_INCLUDEDIR': '${libdir}' / libdir_to_prefix / get_option('includedir'),
}
foreach package : packages
  configure_file(input: package + '.pc.in', output: '@BASENAME@', configuration: package_facts,
    install_dir: libdir / 'pkgconfig')
endforeach
# Named as Debian names each choice of BLAS. A plain blas.pc would displace the system's.
foreach name, flags : {'blas': '', 'blas64': '-DPENTAD_CBLAS_ILP64'}
  configure_file(input: 'blas-pentad.pc.in', output: name + '-pentad.pc',
    configuration: package_facts + {'NAME': name, 'CFLAGS': flags}, install_dir: libdir / 'pkgconfig')
endforeach
foreach file : ['PentadConfig.cmake.in', 'PentadConfigVersion.cmake.in']
  configure_file(input: file, output: '@BASENAME@', configuration: package_facts,
    install_dir: libdir / 'cmake/Pentad')
endforeach
