# These run only in the guest, through ./run, so meson builds them but knows no test for them.
evemu = dependency('evemu', required: false)
sdl = dependency('sdl2', required: false, include_type: 'system')
if not evemu.found() or not sdl.found()
  subdir_done()
endif

rig_dependencies = [support, evemu, threads]
rig = static_library(
  'rig', 'gadget.c', 'game.c', 'hid-device.c', 'hid-pad.c', 'rig.c', 'manual.c', 'restart-rig.c',
  'run-rig.c', 'terminal.c',
  dependencies: rig_dependencies,
)

foreach name : [
  'cabinet', 'console', 'encoders', 'endurance', 'field-reports', 'forces', 'hotplug',
  'instruments', 'kiosk', 'load', 'names', 'no-systemd', 'pads', 'panels', 'pointing', 'recipes',
  'recordings', 'releases', 'restarts', 'run-devices', 'run-ending', 'run-front-ends', 'run-input',
  'run-pace', 'run-programs', 'service', 'shapes',
  'short-of-memory', 'system', 'tools', 'typing',
]
  executable(
    name, name + '.c',
    link_with: rig,
    dependencies: [rig_dependencies, name in ['names', 'recordings'] ? sdl : []],
  )
endforeach

# These stand for programs that know nothing of tact.
executable('sdl-player', 'sdl-player.c', dependencies: sdl)
sdl3 = dependency('sdl3', required: false, method: 'pkg-config', include_type: 'system')
if sdl3.found()
  executable('sdl3-player', 'sdl3-player.c', dependencies: sdl3)
endif
libretro = ['-isystem', '/usr/include/libretro-common']
if cc.has_header('libretro.h', args: libretro)
  shared_module('retro-core', 'retro-core.c', c_args: libretro, include_directories: includes)
endif

# The browser kiosk's guest runs this.
executable('hands', 'hands.c', link_with: rig, dependencies: rig_dependencies)
