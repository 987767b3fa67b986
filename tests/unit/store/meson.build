unit_tests += ['store/cache']
unit_support += files('scratch.c')
