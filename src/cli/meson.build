program_sources = files(
  'down.c',
  'generate.c',
  'main.c',
  'options.c',
  'progress.c',
  'report.c',
)
