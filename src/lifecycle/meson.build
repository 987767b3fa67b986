core_sources += files(
  'build.c',
  'collect.c',
  'damage.c',
  'discover.c',
  'group.c',
  'hot_rows.c',
  'keeper.c',
  'order.c',
  'seal.c',
)
