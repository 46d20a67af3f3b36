map_sources = files(
  'binding.c',
  'changes.c',
  'conflict.c',
  'control.c',
  'document.c',
  'edit.c',
  'label.c',
  'load.c',
  'map.c',
  'number.c',
  'options.c',
  'print.c',
)
