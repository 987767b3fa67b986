project(
  'polygobble',
  ['c', 'cpp'],
  version: '0.1.0',
  meson_version: '>= 1.3',
  default_options: [
    'c_std=c17',
    'cpp_std=c++17',
    'optimization=2',
    'debug=true',
    'warning_level=2',
    'werror=true',
    'b_staticpic=true',
  ],
)

cc = meson.get_compiler('c')
deps_prefix = get_option('deps')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGOBBLE_VERSION="@0@"'.format(meson.project_version()),
  '-DGOBBLE_DEPS_BIN="@0@"'.format(deps_prefix / 'bin'),
  '-isystem' + deps_prefix / 'include',
  '-fvisibility=hidden',
  '-fno-sanitize-recover=all',
  language: ['c', 'cpp'],
)
add_project_arguments(
  '-Wshadow',
  '-Wvla',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wstrict-prototypes',
  # The scan and codec loops are written to be vectorised.
  cc.get_supported_arguments('-fvect-cost-model=dynamic'),
  language: 'c',
)
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: ['c', 'cpp'])
endif
add_project_link_arguments('-Wl,-rpath,' + deps_prefix / 'lib', language: ['c', 'cpp'])

# Each artefact keeps only the libraries that it uses, as Meson links with --as-needed.
libraries = [
  dependency('threads'),
  cc.find_library('m'),
  cc.find_library('duckdb', dirs: deps_prefix / 'lib'),
]
foreach name : [
  'gnutls',
  'icu-i18n',
  'icu-uc',
  'libcrypto',
  'libcurl',
  'libmicrohttpd',
  'libnghttp2',
  'libpq',
  'libssl',
  'libxxhash',
  'libzstd',
  'rdkafka',
  'simdjson',
  'zlib',
]
  libraries += dependency(name, include_type: 'system')
endforeach

source_root = include_directories('src')

# Layers, lowest first. Each may use only those before it.
core_sources = []
subdir('src/common')
subdir('src/event')
subdir('src/query')
subdir('src/store')
subdir('src/synopsis')
subdir('src/partition')
subdir('src/segment')
subdir('src/catalog')
subdir('src/executor')
subdir('src/ingest')
subdir('src/lifecycle')
subdir('src/optimizer')
subdir('src/gateway')
subdir('src/instance')

core = declare_dependency(
  link_with: static_library(
    'gobble-core',
    core_sources,
    include_directories: source_root,
    dependencies: libraries,
  ),
  include_directories: source_root,
  dependencies: libraries,
)

subdir('sql')
subdir('share/extension')
subdir('src/postgres')
subdir('lib')
subdir('src/generator')
subdir('src/cli')
executable(
  'gobble',
  program_sources,
  generator_sources,
  # Where its libraries are once it is installed.
  build_rpath: '$ORIGIN/../lib/gobble/lib',
  link_language: 'cpp',
  dependencies: core,
)
subdir('tests/unit')
subdir('tests/fuzz')
