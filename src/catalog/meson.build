core_sources += files(
  'connection.c',
  'failure.c',
  'setup.c',
  'tenants.c',
  'values.c',
  'workers.c',
)
