unit_support += files('atoms.c', 'shelf.c')
unit_tests += [
  'synopsis/damage',
  'synopsis/estimates',
  'synopsis/filters',
  'synopsis/golden',
  'synopsis/groups',
  'synopsis/roles',
  'synopsis/rollups',
  'synopsis/soundness',
]
