install_env = pytest_env + pocl_env + {
  'TEST_PREFIX': get_option('prefix'),
  'TEST_LIBDIR': get_option('libdir'),
  'TEST_OPTIONS': '-Dwerror=@0@'.format(get_option('werror')),
}

# It builds Pentad twice more, so it starts first and may take longest.
test('recipes', pytest_python, args: pytest_args + files('test_recipes.py'), env: install_env,
  depends: installed_targets, suite: 'install', priority: 2, timeout: 3 * test_timeout)
test('packages', pytest_python, args: pytest_args + files('test_packages.py'), env: install_env,
  depends: installed_targets, suite: 'install', priority: 1, timeout: 3 * test_timeout)
