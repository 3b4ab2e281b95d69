# A program that links or preloads this library sees the machine that PENTAD_TEST_MACHINE names.
synthetic_machine_lib = shared_library('synthetic_machine', 'machines.cpp',
  include_directories: internal_includes,
  dependencies: [threads_dep, dl_dep],
  # It runs in a new thread before a sanitizer knows of it, so it must not call the program's instrumented
  # copies of inline functions.
  link_args: '-Wl,-Bsymbolic-functions',
  override_options: ['optimization=0', 'b_sanitize=none'])
# The linker would drop it from a program that calls none of its functions.
synthetic_machine_dep = declare_dependency(link_with: synthetic_machine_lib,
  link_args: '-Wl,--push-state,--no-as-needed,@0@,--pop-state'.format(synthetic_machine_lib.full_path()))

# Besides the default, `dual`.
other_machines = ['single', 'xeon', 'huge']
# For a program that otherwise runs on the real machine. A sanitizer's runtime must be the first library.
can_preload_machine = not meson.is_cross_build() and get_option('b_sanitize') == 'none'
preloaded_machines = can_preload_machine ? other_machines : []
machine_preload = {'LD_PRELOAD': synthetic_machine_lib.full_path()}
