os_sources = files(
  'caches.cpp',
  'control_group.cpp',
  'cpus.cpp',
  'files.cpp',
  'fork.cpp',
  'loaded_objects.cpp',
  'memory.cpp',
  'openmp.cpp',
  'other_blas.cpp',
  'shared_object.cpp',
  'survey.cpp',
  'thread.cpp',
  'thread_flag.cpp',
  'thread_pools.cpp',
)
os_args = hwloc_dep.found() ? ['-DPENTAD_HAS_HWLOC'] : []
