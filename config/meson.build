config_sources = files(
  'cache_model.cpp',
  'config_text.cpp',
  'cpu.cpp',
  'registry.cpp',
  'rows.cpp',
  'topology.cpp',
)
