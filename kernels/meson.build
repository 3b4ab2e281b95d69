# One line for each method, the most preferred first. The file <folder>/<name>.cpp defines
# pentad::kernels::methods::<folder>_<name>, and the start of its name gives the type of its sums.
kernel_files = [
  'amx/i8gemm',
  'amx/bf16gemm',
  'avx512_vnni/i8gemm',
  'avx512_bf16/bf16gemm',
  'avx512/sgemm',
  'avx512/dgemm',
  'avx512/cgemm',
  'avx512/zgemm',
  'avx512/bf16gemm',
  'avx512/f16gemm',
  'avx512/i8gemm',
  'avx_vnni/i8gemm',
  'avx2/sgemm',
  'avx2/dgemm',
  'avx2/cgemm',
  'avx2/zgemm',
  'avx2/bf16gemm',
  'avx2/f16gemm',
  'avx2/i8gemm',
  'neon_i8mm/i8gemm',
  'neon_bf16/bf16gemm',
  'neon_dot/i8gemm',
  'neon/sgemm',
  'neon/dgemm',
  'neon/cgemm',
  'neon/zgemm',
  'neon/bf16gemm',
  'neon/f16gemm',
  'neon/i8gemm',
  'portable/sgemm',
  'portable/dgemm',
  'portable/cgemm',
  'portable/zgemm',
  'portable/bf16gemm',
  'portable/f16gemm',
  'portable/i8gemm',
  'portable/sgemm_fused',
  'portable/dgemm_fused',
  'portable/cgemm_fused',
  'portable/zgemm_fused',
  'portable/bf16gemm_fused',
  'portable/f16gemm_fused',
]

# Likewise for the kernels of levels 1 and 2.
vector_files = ['avx512/vectors', 'avx2/vectors', 'neon/vectors', 'portable/vectors']
# And for packed weights.
weight_files = ['amx/weights', 'avx512_vnni/weights', 'avx512/weights', 'avx_vnni/weights', 'avx2/weights',
  'neon_dot/weights', 'neon/weights', 'portable/weights']
# And for products that multiply less.
normwise_files = ['avx512/normwise', 'avx2/normwise', 'neon/normwise', 'portable/normwise']

sum_types = {
  'sgemm': 'float', 'dgemm': 'double', 'cgemm': 'cfloat', 'zgemm': 'cdouble',
  'bf16gemm': 'float', 'f16gemm': 'float', 'i8gemm': 'std::int32_t',
}

avx2_flags = ['-mavx2', '-mfma', '-mf16c']
# No kernel uses CD, but current xsimd refuses DQ without it. Every CPU that has DQ has CD.
avx512_flags = avx2_flags + ['-mavx512f', '-mavx512cd', '-mavx512dq', '-mavx512bw', '-mavx512vl']
instruction_sets = {
  # The tile instructions are assembly, which needs no flag.
  'amx': {'family': 'x86_64', 'flags': avx512_flags + ['-mavx512vnni']},
  'avx512_bf16': {'family': 'x86_64', 'flags': avx512_flags + ['-mavx512bf16']},
  'avx512_vnni': {'family': 'x86_64', 'flags': avx512_flags + ['-mavx512vnni']},
  'avx512': {'family': 'x86_64', 'flags': avx512_flags},
  'avx_vnni': {'family': 'x86_64', 'flags': avx2_flags + ['-mavxvnni']},
  'avx2': {'family': 'x86_64', 'flags': avx2_flags},
  'neon_i8mm': {'family': 'aarch64', 'flags': ['-march=armv8.2-a+dotprod+i8mm']},
  'neon_bf16': {'family': 'aarch64', 'flags': ['-march=armv8.2-a+bf16']},
  'neon_dot': {'family': 'aarch64', 'flags': ['-march=armv8.2-a+dotprod']},
  'neon': {'family': 'aarch64', 'flags': []},
  'portable': {'family': host_machine.cpu_family(), 'flags': []},
}

built_files = []
foreach file : vector_files + kernel_files + weight_files + normwise_files
  folder = file.split('/')[0]
  is_wanted = folder == 'portable' or get_option('vector_kernels')
  if is_wanted and instruction_sets[folder]['family'] == host_machine.cpu_family()
    built_files += file
  endif
endforeach

# A k loop that starts on a cache line is fetched in fewer cycles, which counts when a core runs two threads.
# Moving instructions before register allocation makes GCC spill in tiles that use every register.
kernel_args = cpp.get_supported_arguments('-Wno-psabi', '-fno-stack-protector', '-fno-math-errno', '-falign-loops=64')
if cpp.get_id() == 'gcc'
  kernel_args += ['-fno-schedule-insns', '-fno-tree-ter']
endif

# Sanitizers instrument only the portable kernels. The others keep the flags of an ordinary build, so that
# a compiler cache already has them.
sanitizes = get_option('b_sanitize') != 'none'
vector_options = ['optimization=2'] + (sanitizes ? ['b_sanitize=none'] : [])
# Instrumented tiles take minutes to optimise, and plain ones longer than an emulator takes to test them.
only_for_tests = sanitizes or (get_option('optimization') == '0' and get_option('tests').enabled())
portable_options = [only_for_tests ? 'optimization=0' : 'optimization=2']

# One static library for each instruction set, so that its flags reach no other code.
kernel_libs = []
foreach folder, isa : instruction_sets
  sources = []
  foreach file : built_files
    if file.split('/')[0] == folder
      sources += file + '.cpp'
    endif
  endforeach
  if sources.length() > 0
    kernel_libs += static_library('pentad_' + folder, sources,
      cpp_args: kernel_args + isa['flags'] + (folder == 'portable' ? [] : ['-fno-sanitize=all']),
      include_directories: internal_includes,
      dependencies: xsimd_dep,
      override_options: ['b_lto=false'] + (folder == 'portable' ? portable_options : vector_options),
      gnu_symbol_visibility: 'inlineshidden',
      pic: true)
  endif
endforeach

declarations = []
addresses = []
vector_addresses = []
weight_addresses = []
normwise_addresses = []
foreach file : built_files
  if file in vector_files
    declarations += 'extern const vector_set @0@;'.format(file.underscorify())
    vector_addresses += '&' + file.underscorify()
  elif file in weight_files
    declarations += 'extern const weight_set @0@;'.format(file.underscorify())
    weight_addresses += '&' + file.underscorify()
  elif file in normwise_files
    declarations += 'extern const normwise_set @0@;'.format(file.underscorify())
    normwise_addresses += '&' + file.underscorify()
  else
    type = sum_types[file.split('/')[1].split('gemm')[0] + 'gemm']
    declarations += 'extern const typed_method<@0@> @1@;'.format(type, file.underscorify())
    addresses += '&' + file.underscorify()
  endif
endforeach
catalog_source = configure_file(input: 'catalog.cpp.in', output: 'catalog.cpp',
  configuration: {'DECLARATIONS': '\n'.join(declarations), 'ADDRESSES': ', '.join(addresses),
    'VECTOR_ADDRESSES': ', '.join(vector_addresses), 'WEIGHT_ADDRESSES': ', '.join(weight_addresses),
    'NORMWISE_ADDRESSES': ', '.join(normwise_addresses)})
