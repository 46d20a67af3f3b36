map_sources = files(
  'binding.c',
  'changes.c',
  'conflict.c',
  'control-name.c',
  'document.c',
  'edit.c',
  'label.c',
  'load.c',
  'map.c',
  'number.c',
  'print.c',
)
