vectors_sources = files('crew.cpp', 'level1.cpp', 'level2.cpp')
