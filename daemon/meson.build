devices_sources = files(
  'base/event-loop.c',
  'base/files.c',
  'base/log.c',
  'base/notify.c',
  'base/problems.c',
  'base/realtime.c',
  'base/store.c',
  'base/worker.c',
  'gamepad/convention.c',
  'gamepad/database.c',
  'gamepad/mapping.c',
  'config/configuration.c',
  'config/ini.c',
  'config/keys.c',
  'config/match.c',
  'config/settings.c',
  'devices/encoders.c',
  'devices/layouts.c',
  'devices/meters.c',
  'devices/pad.c',
  'devices/players-file.c',
  'devices/queue.c',
  'devices/registry.c',
  'devices/resume.c',
  'devices/tallies.c',
  'evdev/battery.c',
  'evdev/classify.c',
  'evdev/companions.c',
  'evdev/decode/controls.c',
  'evdev/decode/decoders.c',
  'evdev/decode/pointer.c',
  'evdev/decode/sensors.c',
  'evdev/decode/touch.c',
  'evdev/evdev-reader.c',
  'evdev/feedback.c',
  'evdev/grab.c',
  'evdev/hardware.c',
  'evdev/identity.c',
  'evdev/kernel-release.c',
  'evdev/libinput-hook.c',
  'evdev/libinput-reader.c',
  'evdev/lights.c',
  'evdev/node-config.c',
  'evdev/node.c',
  'evdev/nodes.c',
  'evdev/quirks.c',
  'evdev/reading.c',
  'evdev/stream.c',
  'session/console.c',
  'session/process.c',
  'session/switch-vt.c',
)
if libsystemd.found()
  devices_sources += files('base/systemd.c')
endif

# The list of known pads is SDL's, taken from the SDL2 of the machine that builds.
known_pads = []
builders_sdl = dependency('sdl2', native: true, required: false, include_type: 'system')
if builders_sdl.found() and add_languages('c', native: true, required: false)
  lister = executable(
    'list-known-pads', 'gamepad/list-known-pads.c',
    c_args: ['-D_GNU_SOURCE', '-fno-sanitize=all'], dependencies: builders_sdl, native: true,
    override_options: 'b_sanitize=none',
  )
  known_pads = declare_dependency(
    sources: custom_target(output: 'known-pads.inc', command: lister, capture: true),
    compile_args: '-DHAVE_KNOWN_PADS',
  )
else
  warning('SDL2 is not installed, so tactd will know no pads by their ids; see docs/install.md')
endif

devices_dependencies = [
  engine, dependency('dl'), json_c, libevdev, libinput, libsystemd, libudev, libuv, threads,
]
devices_lib = static_library(
  'devices', devices_sources,
  c_args: [
    '-DLIBINPUT_DATA_DIR="@0@"'.format(libinput.get_variable('prefix') / 'share/libinput'),
  ],
  dependencies: [devices_dependencies, known_pads],
)
devices = declare_dependency(
  link_with: devices_lib,
  dependencies: devices_dependencies,
)

subdir('server')
