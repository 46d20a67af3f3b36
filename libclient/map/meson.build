map_sources = files(
  'binding.c',
  'control-name.c',
  'edit.c',
  'label.c',
  'map.c',
  'number.c',
)
