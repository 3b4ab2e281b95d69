# Real programs over the overlay and the libraries that stand alone. testsuite/install uses these definitions too.
pytest_python = import('python').find_installation(modules: ['pytest'], required: optional['tests'],
  disabler: true)
pytest_args = ['-B', '-m', 'pytest', '-q', '-rs', '--tb=short', '-p', 'no:cacheprovider']
pytest_env = {'TEST_BUILD_FOLDER': meson.project_build_root(), 'PYTHONPATH': meson.current_source_dir()}

client_programs = [pentad_blas_lib, standalone_libs['32'], standalone_libs['64'], lapack_libs,
  pentad_archive, pentad_blas_archive, synthetic_machine_lib]
# By its SONAME, since the development package would bring in MPI's compilers.
scalapack_args = ['-l:libscalapack-openmpi.so.2.2']
if cpp.links('int main() {}', args: scalapack_args, name: 'ScaLAPACK')
  client_programs += executable('pdgemm', '../../docs/examples/pdgemm.cpp', link_args: scalapack_args,
    override_options: test_options)
endif

foreach client : ['hosts', 'standalone', 'netlib_blas', 'lapack', 'python', 'scalapack']
  test(client, pytest_python, args: pytest_args + files(f'test_@client@.py'), env: pytest_env,
    depends: client_programs, suite: 'clients', timeout: test_timeout)
endforeach
