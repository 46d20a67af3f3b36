devices_sources = files(
  '../files.c',
  '../log.c',
  '../settings/file.c',
  '../settings/keys.c',
  '../settings/match.c',
  '../settings/settings.c',
  '../settings/system.c',
  'describe.c',
  'devices.c',
  'hardware/hardware.c',
  'layouts.c',
  'pads/mapping.c',
  'players-format.c',
  'players-store.c',
  'players.c',
  'queue.c',
  'roster.c',
  'warnings.c',
  'worker.c',
)

devices_dependencies = [core, inih, json_c, libevdev, libinput, libsystemd, libudev, threads]
devices = declare_dependency(
  link_with: static_library('devices', devices_sources, dependencies: devices_dependencies),
  dependencies: devices_dependencies,
)
