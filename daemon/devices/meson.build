devices_sources = files(
  '../log.c',
)

devices_dependencies = [core, inih, json_c, libevdev, libinput, libsystemd, libudev, threads]
devices = declare_dependency(
  link_with: static_library('devices', devices_sources, dependencies: devices_dependencies),
  dependencies: devices_dependencies,
)
