# One cmocka program for each file named in unit_tests, built as tests/unit/LAYER_NAME.
# test_programs.py runs them all.
unit_tests = []
unit_support = []
subdir('common')
subdir('event')
subdir('query')
subdir('store')
subdir('synopsis')
subdir('partition')
subdir('segment')
subdir('executor')
subdir('ingest')
subdir('lifecycle')

cmocka = dependency('cmocka', include_type: 'system')
support = static_library('unit-support', 'unit.c', unit_support, dependencies: [core, cmocka])

foreach name : unit_tests
  program = executable(
    name.underscorify(),
    name + '.c',
    link_with: support,
    link_language: 'cpp',
    dependencies: [core, cmocka],
  )
  test(name.underscorify(), program)
endforeach
