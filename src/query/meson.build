core_sources += files(
  'assign.c',
  'bucket.c',
  'expr.c',
  'expr_codec.c',
  'pattern.c',
  'predicate.c',
  'protocol.c',
  'query.c',
  'task.c',
  'task_codec.c',
  'wire.c',
  'zone.c',
)
