# Builds the extension as lib/gobble.so, beside share/extension, where PostgreSQL is pointed to.
# `make extension-17` builds it again, as lib/gobble-17.so.
server_prefixes = {'gobble': deps_prefix, 'gobble-17': meson.project_source_root() / '.deps/pg17'}

foreach name, prefix : server_prefixes
  shared_module(
    name,
    extension_sources,
    name_prefix: '',
    build_by_default: name == 'gobble',
    # As PostgreSQL is built; its headers also take the GNU `typeof` for granted.
    c_args: [
      '-isystem' + prefix / 'include/server',
      '-fwrapv',
      '-fno-strict-aliasing',
      '-Dtypeof=__typeof__',
    ],
    # A user's server may have loaded a C++ runtime that is too old for us.
    link_args: ['-l:libstdc++.a', '-Wl,--exclude-libs,libstdc++.a'],
    # Where its libraries are once it is installed in such a server.
    build_rpath: '$ORIGIN/gobble-libs',
    link_language: 'cpp',
    dependencies: core,
  )
endforeach
