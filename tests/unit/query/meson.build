unit_tests += ['query/pattern', 'query/predicate', 'query/protocol']
