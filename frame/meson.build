# GCC clears and copies small structs with `rep` instructions, which take longer to start than a tiny product.
# It also copies their members in pairs, and such a load must wait until both of the stores have finished.
frame_args = cpp.get_supported_arguments('-mstringop-strategy=libcall', '-fno-tree-slp-vectorize', '-Wno-psabi')

subdir('runtime')
subdir('plan')
subdir('vectors')
subdir('loops')
subdir('factor')
subdir('weights')

# Everything below the API. The tests and the command link it to reach what libpentad hides.
engine_lib = static_library('pentad_engine', os_sources, config_sources, runtime_sources, plan_sources,
  vectors_sources, loops_sources, factor_sources, weights_sources, catalog_source,
  cpp_args: [os_args, frame_args],
  include_directories: internal_includes,
  dependencies: [threads_dep, hwloc_dep],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
engine_dep = declare_dependency(link_with: [engine_lib, kernel_libs],
  include_directories: internal_includes,
  dependencies: [threads_dep, hwloc_dep, dl_dep])

subdir('providers')
subdir('api')
subdir('blas')

# The sources are compiled once, into archives that the shared libraries take whole.
api_lib = static_library('pentad_api', providers_sources, api_sources,
  cpp_args: [api_args, frame_args],
  include_directories: internal_includes,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
api_dep = declare_dependency(link_with: api_lib, dependencies: engine_dep)

blas_lib = static_library('pentad_overlay', blas_sources,
  cpp_args: frame_args,
  include_directories: internal_includes,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
blas_dep = declare_dependency(link_with: blas_lib, dependencies: api_dep)
