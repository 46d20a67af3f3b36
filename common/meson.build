common_sources = files('file.c', 'suggest.c', 'utf8.c')
