api_sources = files(
  'batch_checks.cpp', 'c_interface.cpp', 'c_weights.cpp', 'call_log.cpp', 'call_settings.cpp', 'checks.cpp', 'context.cpp',
  'explanation.cpp', 'factor_request.cpp', 'failure.cpp', 'gemm.cpp', 'overlap.cpp', 'packed.cpp', 'plan.cpp',
  'request.cpp', 'serve.cpp', 'serve_factor.cpp', 'serve_vectors.cpp', 'standing_aside.cpp', 'unchecked.cpp',
  'vector_checks.cpp', 'vector_request.cpp', 'serve_weights.cpp', 'weights.cpp')

api_args = ['-DPENTAD_VERSION="@0@"'.format(meson.project_version())]
