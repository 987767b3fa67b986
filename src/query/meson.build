core_sources += files(
  'bucket.c',
  'expr.c',
  'expr_codec.c',
  'pattern.c',
  'predicate.c',
  'protocol.c',
  'query.c',
  'task.c',
  'task_codec.c',
  'zone.c',
)
