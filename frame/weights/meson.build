weights_sources = files('gguf.cpp', 'linear.cpp', 'nbits.cpp', 'packed_weights.cpp')
