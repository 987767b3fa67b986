unit_tests += ['lifecycle/order']
