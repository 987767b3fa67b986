unit_tests += ['store/cache']
unit_support += files('scratch.c')

# The store's calls as a command, for tests/store to run against MinIO.
executable('store_tool', 'tool.c', link_language: 'cpp', dependencies: core)
