# PostgreSQL finds these two files when extension_control_path names build/share.
configure_file(
  input: control_template,
  output: 'gobble.control',
  configuration: {'VERSION': meson.project_version()},
)

custom_target(
  input: catalog_topics,
  output: 'gobble--@0@.sql'.format(meson.project_version()),
  command: ['cat', '@INPUT@'],
  capture: true,
  build_by_default: true,
)
