checker_lib = static_library('pentad_checker', 'check/checker.cpp', 'check/rules.cpp', 'check/trial.cpp',
  'check/product_checker.cpp', 'check/vector_checker.cpp', 'check/vector_kernel_call.cpp',
  include_directories: internal_includes,
  override_options: ['optimization=1'],
  build_by_default: false)
checker_dep = declare_dependency(link_with: checker_lib, include_directories: internal_includes)

wants_tools = get_option('tools').disable_auto_if(meson.is_subproject() or meson.is_cross_build())
wants_benchmarks = get_option('benchmarks').disable_auto_if(meson.is_subproject() or meson.is_cross_build())

# The command and the studies both write JSON and SVG.
wants_output = wants_benchmarks.enabled() or wants_tools.disabled() ? wants_benchmarks : wants_tools
json_dep = dependency('nlohmann_json', version: '>=3.9', required: wants_output, include_type: 'system',
  disabler: true)
# As a shared library it would load the system's C++ runtime; see workbench_dep.
xml_dep = dependency('pugixml', static: true, required: wants_output, include_type: 'system', disabler: true)
csv_dep = cpp.find_library('csv', has_headers: 'csv.h', required: wants_tools, disabler: true)
# Found only if the command can be built.
cli11_dep = dependency('CLI11', include_type: 'system', disabler: true,
  required: wants_tools.require(json_dep.found() and xml_dep.found() and csv_dep.found()))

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
  'measure/api_calls.cpp', 'measure/factor_calls.cpp', 'measure/libraries.cpp', 'measure/operands.cpp',
  'measure/race.cpp', 'measure/shape_race.cpp', 'measure/table.cpp', 'measure/vector_calls.cpp',
  'measure/vector_definition.cpp', 'measure/verify.cpp',
  'shapes/generate.cpp', 'shapes/parse.cpp', 'shapes/shape.cpp', 'shapes/tally.cpp',
  'tune/search.cpp',
  cpp_args: ['-DPENTAD_BINDIR_TO_LIBDIR="@0@"'.format(bindir_to_libdir),
    '-DPENTAD_OVERLAY_FILE="libpentad_blas.so.@0@"'.format(meson.project_version().split('.')[0])],
  include_directories: internal_includes,
  override_options: ['optimization=1'],
  build_by_default: false)
output_lib = static_library('pentad_output', 'output/json.cpp', 'output/plot.cpp', 'output/text.cpp',
  include_directories: internal_includes,
  dependencies: [json_dep, xml_dep],
  override_options: ['optimization=0'],
  build_by_default: false)
# With its C++ runtime linked in, a program can load a peer that brings a newer one.
workbench_dep = declare_dependency(link_with: [output_lib, workbench_lib, peak_lib], dependencies: api_dep,
  link_args: cpp.has_link_argument('-static-libstdc++') ? ['-static-libstdc++', '-static-libgcc'] : [])

command_lib = static_library('pentad_command',
  'command/bench.cpp', 'command/call_collector.cpp', 'command/check.cpp', 'command/info.cpp',
  'command/kernel_choice.cpp', 'command/main.cpp', 'command/run.cpp', 'command/tune.cpp',
  'output/run_report.cpp',
  'shapes/csv.cpp', 'shapes/mkl.cpp', 'shapes/onednn.cpp', 'shapes/shape_file.cpp', 'shapes/shape_table.cpp',
  include_directories: internal_includes,
  dependencies: [cli11_dep, csv_dep],
  override_options: ['optimization=0'],
  build_by_default: false)
command_dep = declare_dependency(link_whole: command_lib, dependencies: [workbench_dep, checker_dep])

studies = []
if wants_benchmarks.allowed() and json_dep.found() and xml_dep.found()
  studies += executable('pentad-studies',
    'studies/engine.cpp', 'studies/inference.cpp', 'studies/main.cpp', 'studies/programs.cpp', 'studies/weights.cpp',
    dependencies: workbench_dep,
    override_options: ['optimization=1'])
endif

model_lib = static_library('pentad_model', 'model/play.cpp', 'model/server.cpp', 'model/task_time.cpp',
  'model/traffic.cpp',
  include_directories: internal_includes,
  override_options: ['optimization=1'],
  build_by_default: false)
model_program = []
if studies.length() > 0
  model_program += executable('pentad-model', 'model/main.cpp',
    link_with: model_lib,
    dependencies: workbench_dep,
    override_options: ['optimization=0'])
endif

if studies.length() > 0
  executable('pentad-errors', 'errors.cpp', dependencies: workbench_dep, override_options: ['optimization=1'])
endif

executable('pentad-microbenchmarks', 'microbenchmarks.cpp',
  dependencies: [engine_dep, dependency('benchmark', required: wants_benchmarks, disabler: true)],
  override_options: ['optimization=1'])
