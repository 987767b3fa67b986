# Builds the extension as lib/gobble.so, beside share/extension, where PostgreSQL is pointed to.
pg_config = find_program(deps_prefix / 'bin' / 'pg_config')
server_headers = run_command(pg_config, '--includedir-server', check: true).stdout().strip()

shared_module(
  'gobble',
  extension_sources,
  name_prefix: '',
  # As PostgreSQL is built; its headers also take the GNU `typeof` for granted.
  c_args: ['-isystem' + server_headers, '-fwrapv', '-fno-strict-aliasing', '-Dtypeof=__typeof__'],
  link_language: 'cpp',
  dependencies: core,
)
