unit_tests += ['executor/casts', 'executor/evaluate', 'executor/turns']
