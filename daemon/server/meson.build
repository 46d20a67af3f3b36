tactd_sources = files(
  '../main.c',
  'catch-up.c',
  'handle.c',
  'loop.c',
  'peer.c',
  'pins.c',
  'reload.c',
  'reply.c',
  'server.c',
  'shared.c',
  'sockets.c',
  'status-devices.c',
  'status.c',
)

tactd = executable('tactd', tactd_sources, dependencies: devices, install: true)
