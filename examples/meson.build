if want_examples.disabled()
  subdir_done()
endif

# They link the shared libraries, so they can use nothing but the public API.
terminal = static_library('terminal', 'terminal.c')
foreach name : ['controllers', 'menu', 'stars']
  executable(name, name + '.c', dependencies: [public['tact'], libm], link_with: terminal)
endforeach

if have_local
  test_jump = executable('test-jump', 'test-jump.c', dependencies: public['tact-local'])
  if want_tests.allowed()
    test('test-jump', test_jump, suite: 'unit', protocol: 'tap')
  endif
endif

# The tests play every example, so with them each library is needed.
found = {}
foreach name, version : {
  'libdrm': '>= 2.4.114', 'libenet': '>= 1.3', 'pangocairo': '>= 1.44', 'sdl2': '>= 2.24',
  'gl': '>= 1', 'imgui': '>= 1.86',
}
  library = dependency(
    name, version: version, required: want_tests.enabled(), include_type: 'system',
  )
  found += {name: library.found() ? library : disabler()}
endforeach

# A program is left out when one of its libraries is a disabler.
with_daemon = [public['tact'], libm]
with_local = [have_local ? public['tact-local'] : disabler(), libm]
with_sdl2 = 'tact-sdl2' in public ? public['tact-sdl2'] : disabler()
with_glfw = 'tact-glfw' in public ? public['tact-glfw'] : disabler()
game = files(
  'kms-game/draw-menu.c', 'kms-game/draw.c', 'kms-game/game.c', 'kms-game/menu.c',
  'kms-game/world.c', 'paint.c',
)
netplay = files('netplay/bad-link.c', 'netplay/rollback.c', 'netplay/thumbs.c', 'netplay/world.c')
launcher = files('launcher.c', 'paint.c')

executable(
  'kms-game', game, 'display.c', 'kms-game/host-kms.c',
  dependencies: [with_daemon, found['libdrm'], found['pangocairo']],
)
executable(
  'sdl-game', game, 'kms-game/host-sdl.c',
  dependencies: [with_sdl2, libm, found['pangocairo']],
)
executable(
  'launcher', launcher, 'display.c',
  dependencies: [with_daemon, found['libdrm'], found['pangocairo']],
)
executable('netplay', netplay, 'netplay/main.c', dependencies: [with_local, found['libenet']])

if add_languages('cpp', native: false, required: want_tests.enabled())
  executable(
    'engine', 'engine/main.cpp', 'engine/controls.cpp', 'engine/draw.cpp',
    override_options: 'cpp_std=c++17', cpp_args: '-Wno-missing-field-initializers',
    dependencies: [with_glfw, found['gl'], found['imgui']],
  )
endif
