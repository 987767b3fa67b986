unit_tests += [
  'common/address',
  'common/arena',
  'common/clock',
  'common/cursor',
  'common/lru',
  'common/priority',
  'common/quantity',
  'common/runs',
  'common/text',
]
