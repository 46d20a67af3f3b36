map_sources = files()
