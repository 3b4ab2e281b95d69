loops_sources = files('batch.cpp', 'execute.cpp', 'prepack.cpp', 'serial.cpp', 'shared_b.cpp', 'triangular.cpp')
