unit_tests += [
  'segment/block',
  'segment/chunk',
  'segment/damage',
  'segment/decimal',
  'segment/encodings',
  'segment/writer',
]
unit_support += files('sealed.c')
