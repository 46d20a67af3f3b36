devices_sources = files(
  '../files.c',
  '../log.c',
  '../settings/file.c',
  '../settings/keys.c',
  '../settings/match.c',
  '../settings/settings.c',
  '../settings/system.c',
  'classify.c',
  'describe.c',
  'devices.c',
  'hardware/console.c',
  'hardware/evdev-reader.c',
  'hardware/grab.c',
  'hardware/hardware.c',
  'hardware/hotplug.c',
  'hardware/identify.c',
  'hardware/libinput-events.c',
  'hardware/libinput-reader.c',
  'hardware/node.c',
  'hardware/quirks.c',
  'hardware/rumble.c',
  'hardware/switch-vt.c',
  'layouts.c',
  'pads/convention.c',
  'pads/database.c',
  'pads/mapping.c',
  'pads/pad.c',
  'panel.c',
  'players-format.c',
  'players-store.c',
  'players.c',
  'problems.c',
  'queue.c',
  'roster.c',
  'worker.c',
)

devices_dependencies = [core, inih, json_c, libevdev, libinput, libsystemd, libudev, threads]
devices_lib = static_library(
  'devices', devices_sources,
  c_args: [
    '-DLIBINPUT_DATA_DIR="@0@"'.format(libinput.get_variable('prefix') / 'share/libinput'),
    '-DQUIRK_ADD_CODE="@0@"'.format(
      libinput.version().version_compare('>= 1.23') ? 'AttrEventCode=+' : 'AttrEventCodeEnable=',
    ),
  ],
  dependencies: devices_dependencies,
)
devices = declare_dependency(
  link_with: devices_lib,
  dependencies: devices_dependencies,
)
