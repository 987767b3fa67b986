core_sources += files(
  'batch.c',
  'events.c',
  'number.c',
  'path.c',
  'pivot.c',
  'reading.c',
  'render.c',
  'value.c',
)
