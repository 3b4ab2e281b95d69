# The test suite checks kernels with the same code as `pentad check`.
checker_lib = static_library('pentad_checker', 'check/checker.cpp', 'check/rules.cpp',
  include_directories: internal_includes,
  override_options: ['optimization=1'],
  build_by_default: false)
checker_dep = declare_dependency(link_with: checker_lib, include_directories: internal_includes)

wants_tools = get_option('tools').disable_auto_if(meson.is_subproject() or meson.is_cross_build())
wants_benchmarks = get_option('benchmarks').disable_auto_if(meson.is_subproject() or meson.is_cross_build())

cli11_dep = dependency('CLI11', required: wants_tools, include_type: 'system', disabler: true)

# The overlay is found relative to the program, so that an installed tree can be moved.
bindir_to_libdir = get_option('libdir')
foreach _ : get_option('bindir').split('/')
  bindir_to_libdir = '..' / bindir_to_libdir
endforeach

peak_lib = static_library('pentad_peak', 'measure/peak.cpp',
  cpp_args: '-ffp-contract=fast',
  include_directories: internal_includes,
  override_options: ['optimization=2'],
  build_by_default: false)

# None of this is timed, so it is compiled for a short build.
workbench_lib = static_library('pentad_workbench',
  'measure/api_calls.cpp', 'measure/libraries.cpp', 'measure/operands.cpp', 'measure/race.cpp',
  'measure/shape_race.cpp', 'measure/table.cpp', 'measure/verify.cpp',
  'output/json.cpp', 'output/plot.cpp', 'output/text.cpp',
  'shapes/generate.cpp', 'shapes/parse.cpp', 'shapes/shape.cpp', 'shapes/shape_file.cpp',
  'tune/search.cpp',
  cpp_args: ['-DPENTAD_BINDIR_TO_LIBDIR="@0@"'.format(bindir_to_libdir),
    '-DPENTAD_OVERLAY_FILE="libpentad_blas.so.@0@"'.format(meson.project_version().split('.')[0])],
  include_directories: internal_includes,
  override_options: ['optimization=1'],
  build_by_default: false)
# With its C++ runtime linked in, a program can load a peer that brings a newer one.
workbench_dep = declare_dependency(link_with: [workbench_lib, peak_lib], dependencies: api_dep,
  link_args: cpp.has_link_argument('-static-libstdc++') ? ['-static-libstdc++', '-static-libgcc'] : [])

command_lib = static_library('pentad_command',
  'command/bench.cpp', 'command/check.cpp', 'command/info.cpp', 'command/kernel_choice.cpp',
  'command/main.cpp', 'command/run.cpp', 'command/tune.cpp',
  include_directories: internal_includes,
  dependencies: cli11_dep,
  override_options: ['optimization=0'],
  build_by_default: false)
command_dep = declare_dependency(link_whole: command_lib, dependencies: [workbench_dep, checker_dep])

if wants_benchmarks.allowed()
  executable('pentad-studies',
    'studies/engine.cpp', 'studies/inference.cpp', 'studies/lapack.cpp', 'studies/main.cpp',
    dependencies: workbench_dep,
    override_options: ['optimization=1'])
endif

executable('pentad-microbenchmarks', 'microbenchmarks.cpp',
  dependencies: [engine_dep, dependency('benchmark', required: wants_benchmarks, disabler: true)],
  override_options: ['optimization=1'])
