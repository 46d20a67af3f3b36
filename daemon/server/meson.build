tactd_sources = files(
  '../main.c',
  'handle.c',
  'lock.c',
  'loop.c',
  'peer.c',
  'pins.c',
  'reload.c',
  'reply.c',
  'seat-watch.c',
  'server.c',
  'shared.c',
  'sockets.c',
  'status-devices.c',
  'status.c',
  'throttle.c',
  'unread.c',
)

tactd = executable('tactd', tactd_sources, dependencies: devices, install: true)
