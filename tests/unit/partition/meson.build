unit_tests += ['partition/arrange', 'partition/verdicts']
