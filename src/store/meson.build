core_sources += files('cache.c', 'copies.c', 'folder.c', 'store.c')
