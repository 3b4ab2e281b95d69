loops_sources = files('batch.cpp', 'execute.cpp', 'normwise.cpp', 'packing.cpp', 'prepack.cpp', 'serial.cpp',
  'shared_b.cpp', 'tiny_thin.cpp', 'tiny_triangles.cpp', 'triangular.cpp')
