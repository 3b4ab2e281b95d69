os_sources = files(
  'caches.cpp',
  'control_group.cpp',
  'cpus.cpp',
  'files.cpp',
  'fork.cpp',
  'memory.cpp',
  'openmp.cpp',
  'shared_object.cpp',
  'survey.cpp',
  'thread.cpp',
  'thread_flag.cpp',
)
os_args = hwloc_dep.found() ? ['-DPENTAD_HAS_HWLOC'] : []
