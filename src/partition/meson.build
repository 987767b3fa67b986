core_sources += files(
  'arrange.c',
  'claim.c',
  'partition.c',
)
