unit_tests += [
  'common/arena',
  'common/clock',
  'common/cursor',
  'common/lru',
  'common/quantity', 'common/runs',
  'common/text',
]
