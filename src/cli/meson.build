program_sources = files(
  'down.c',
  'main.c',
  'options.c',
  'progress.c',
  'report.c',
)
