core_sources += files(
  'cache.c',
  'copies.c',
  'credentials.c',
  'folder.c',
  'memory.c',
  's3.c',
  's3_client.c',
  's3_list.c',
  's3_request.c',
  's3_settings.c',
  'store.c',
  'xml.c',
)
