unit_tests += ['lifecycle/merge_plan', 'lifecycle/order']
