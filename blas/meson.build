# libblas.so.3 and libblas64.so.3: the overlay's objects, with no host, and what the overlay leaves to one.

standalone_exports = meson.current_source_dir() / 'exports.map'
standalone_objects = blas_lib.extract_objects(symbol_sources)

# $ORIGIN is the folder of the name that was loaded, even if that is a symbolic link, as with update-alternatives.
standalone_rpath = '$ORIGIN/..'
if get_option('prefix') != '/usr' and not is_wheel
  standalone_rpath += ':' + get_option('prefix') / get_option('libdir')
endif

standalone_libs = {}
foreach bits, name : {'32': 'blas', '64': 'blas64'}
  standalone_libs += {bits: shared_library(name, 'functions.cpp', 'handlers.cpp', 'no_host.cpp',
    objects: standalone_objects,
    cpp_args: '-DPENTAD_INTEGER_BITS=' + bits,
    include_directories: internal_includes,
    gnu_symbol_visibility: 'inlineshidden',
    link_with: pentad_lib,
    link_args: shared_link_args + ['-Wl,--version-script=' + standalone_exports],
    link_depends: standalone_exports,
    soversion: '3',
    build_rpath: is_wheel ? '' : meson.current_build_dir() / '..',
    install_rpath: standalone_rpath,
    # In a folder of its own, where it displaces the system's BLAS only for those who ask.
    install_dir: library_folder / 'pentad',
    install: true)}
endforeach

# liblapack.so.3 and liblapack64.so.3: Pentad's routines, and the rest from the system's archive of the reference.
# A wheel has none, as it could not see to the Fortran runtime.
lapack_libs = []
fortran_runtime = '-l:libgfortran.so.5'
foreach bits, name : is_wheel ? {} : {'32': 'lapack', '64': 'lapack64'}
  archive = cpp.find_library(name + '_pic', static: true, required: false)
  if not archive.found() or not cpp.links('int main() {}', args: fortran_runtime, name: 'Fortran runtime')
    continue
  endif
  lapack_libs += shared_library(name, lapack_source, 'no_host.cpp',
    objects: blas_lib.extract_objects(error_source),
    # Not weak, or the archive's definitions would win. Of two strong ones the first does.
    cpp_args: ['-DPENTAD_INTEGER_BITS=' + bits, '-DPENTAD_BINDING=', frame_args],
    include_directories: internal_includes,
    gnu_symbol_visibility: 'inlineshidden',
    link_with: [standalone_libs[bits], pentad_lib],
    link_args: shared_link_args + ['-Wl,--version-script=' + standalone_exports, '-Wl,--allow-multiple-definition',
      f'-Wl,--whole-archive,-l:lib@name@_pic.a,--no-whole-archive'],
    dependencies: declare_dependency(link_args: fortran_runtime),
    link_depends: standalone_exports,
    soversion: '3',
    build_rpath: meson.current_build_dir() + ':' + meson.current_build_dir() / '..',
    install_rpath: '$ORIGIN:' + standalone_rpath,
    install_dir: library_folder / 'pentad',
    install: true)
endforeach

if not is_wheel
  install_headers('cblas.h', subdir: 'pentad')
endif
