program_sources = files(
  'down.c',
  'env.c',
  'gateway.c',
  'generate.c',
  'main.c',
  'options.c',
  'progress.c',
  'report.c',
  'role.c',
  'sql.c',
  'status.c',
  'up.c',
)
