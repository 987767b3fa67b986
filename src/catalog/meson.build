core_sources += files(
  'batches.c',
  'collection.c',
  'connection.c',
  'failure.c',
  'pool.c',
  'schemas.c',
  'seals.c',
  'setup.c',
  'tenants.c',
  'values.c',
  'workers.c',
)
