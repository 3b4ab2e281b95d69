test('kernel tutorial', find_program('python3'),
  args: files('test_tutorial.py'),
  env: command_environment,
  depends: [pentad_command, pentad_blas_lib],
  timeout: test_timeout)
