config_sources = files(
  'blocksize_text.cpp',
  'cache_model.cpp',
  'cpu.cpp', 'fork_delay.cpp',
  'registry.cpp',
  'rows.cpp',
  'topology.cpp',
)
config_args = hwloc_dep.found() ? ['-DPENTAD_HAS_HWLOC'] : []
