unit_tests += ['query/assign', 'query/pattern', 'query/predicate', 'query/protocol', 'query/wire']
