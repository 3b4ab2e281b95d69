subdir('runtime')
subdir('plan')
subdir('loops')

# Everything below the API. The tests and the command link it to reach what libpentad hides.
engine_lib = static_library('pentad_engine', config_sources, runtime_sources, plan_sources, loops_sources,
  catalog_source,
  cpp_args: config_args,
  include_directories: internal_includes,
  dependencies: [threads_dep, hwloc_dep],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
engine_dep = declare_dependency(link_with: [engine_lib, kernel_libs],
  include_directories: internal_includes,
  dependencies: [threads_dep, hwloc_dep, dl_dep])
