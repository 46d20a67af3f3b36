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
  'config/models.c',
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
  'devices/zones.c',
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
  'evdev/keeper.c',
  'evdev/kernel-release.c',
  'evdev/libinput-hook.c',
  'evdev/libinput-reader.c',
  'evdev/motion-merger.c',
  'evdev/lights.c',
  'evdev/naming.c',
  'evdev/node-config.c',
  'evdev/node.c',
  'evdev/nodes.c',
  'evdev/notes.c',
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

# The list of known pads is read out of a file, so a cross build runs nothing of the target's.
list_known_pads = find_program('../tools/list-known-pads')
pad_files = []
if get_option('known_pads') != ''
  pad_files += meson.project_source_root() / get_option('known_pads')
else
  # SDL3 counts too, since sdl2-compat has no list of its own. The compiler knows its sysroot.
  foreach name : ['libSDL2.so', 'libSDL2.a', 'libSDL3.so', 'libSDL3.a']
    found = run_command(cc.cmd_array(), '-print-file-name=' + name, check: false)
    pad_files += found.stdout().strip()
  endforeach
  foreach native : meson.is_cross_build() ? [false, true] : [false]
    foreach name : ['SDL2', 'SDL3']
      sdl = dependency(name.to_lower(), method: 'pkg-config', native: native, required: false)
      if sdl.found()
        pad_files += sdl.get_variable('libdir', default_value: '') / 'lib' + name + '.so'
      endif
    endforeach
  endforeach
endif

known_pads = []
foreach file : pad_files
  if run_command(list_known_pads, file, check: false).returncode() == 0
    message('Taking the known pads from', file)
    known_pads += declare_dependency(
      sources: custom_target(
        input: file, output: 'known-pads.inc', command: [list_known_pads, '@INPUT@'], capture: true,
      ),
      compile_args: '-DHAVE_KNOWN_PADS',
    )
    break
  endif
endforeach
if known_pads.length() == 0 and get_option('known_pads') != ''
  error('-Dknown_pads:', pad_files[0], 'cannot be read, or has no pad mappings for Linux')
elif known_pads.length() == 0
  warning('tactd will know no pads by their ids; install SDL2, or give -Dknown_pads=FILE')
endif

devices_dependencies = [
  engine, dependency('dl'), json_c, libevdev, libinput, libsystemd, libudev, libuv, threads,
]
devices_lib = static_library(
  'devices', devices_sources, known_devices,
  c_args: [
    '-DDEVICE_DATA="@0@"'.format('..' / device_data_folder),
    '-DLIBINPUT_DATA_DIR="@0@"'.format(libinput.get_variable('prefix') / 'share/libinput'),
  ],
  dependencies: [devices_dependencies, known_pads],
)
devices = declare_dependency(
  link_with: devices_lib,
  dependencies: devices_dependencies,
)

subdir('server')
