core_sources += files(
  'commit.c',
  'discovery.c',
  'schema.c',
  'tally.c',
  'writer.c',
)
