runtime_sources = files(
  'cpu_share.cpp',
  'executor_team.cpp',
  'gate.cpp',
  'placement.cpp',
  'pool.cpp',
  'reserve.cpp',
  'settings.cpp',
  'task_list.cpp',
  'thread_count.cpp',
  'thread_variables.cpp',
  'worker.cpp',
  'workspace.cpp',
)
