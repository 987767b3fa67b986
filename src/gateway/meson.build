core_sources += files(
  'budget.c',
  'events.c',
  'exchange.c',
  'gateway.c',
  'health.c',
  'keys.c',
  'reply.c',
  'request.c',
  'routes.c',
  'sql.c',
  'upload.c',
)
