unit_support += files('sample.c')
unit_tests += ['event/parse', 'event/times']
