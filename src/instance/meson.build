core_sources += files(
  'files.c',
  'instance.c',
  'login.c',
  'presence.c',
  'secrets.c',
  'settings.c',
  'stop.c',
)
