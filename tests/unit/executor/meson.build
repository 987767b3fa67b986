unit_tests += ['executor/casts', 'executor/evaluate']
