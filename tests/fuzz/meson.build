# One libFuzzer program for each file named here, which starts from the inputs in seeds/NAME.
fuzz_targets = [
  'batch',
  'csv',
  'json',
  'logs',
  'msgpack',
  'otlp',
  'parquet_footer',
]

fuzz_support = static_library('fuzz-support', 'fuzz.c', 'reading.c', dependencies: core)

foreach name : fuzz_targets
  if get_option('fuzz')
    executable(
      name,
      name + '.c',
      link_with: fuzz_support,
      link_args: '-fsanitize=fuzzer',
      link_language: 'cpp',
      dependencies: core,
    )
  else
    # Other builds only compile it, so that it keeps up with the code.
    static_library('fuzz-' + name, name + '.c', dependencies: core)
  endif
endforeach
