command_sources = files(
  'decode.c',
  'encode.c',
  'queue.c',
  'read.c',
)
