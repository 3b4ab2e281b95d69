config_sources = files(
  'blocksize_text.cpp',
  'cache_model.cpp',
  'cpu.cpp',
  'registry.cpp',
  'rows.cpp',
  'topology.cpp',
)
