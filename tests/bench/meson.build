# tools/bench runs these, so meson builds them but knows no test for them.
if not evemu.found() or not sdl.found() or not add_languages('cpp', native: false, required: false)
  subdir_done()
endif

row = declare_dependency(
  link_with: static_library('row', 'row.c', include_directories: includes),
  include_directories: includes,
)

# What stands for a game links the shared libraries, as a game does.
benchmarks = [tactd, tactd_keeper, tactctl]
foreach name, libraries : {
  'gyro-evdev': [],
  'gyro-tact': public['tact'],
  'libinput': [libinput, xkbcommon],
  'sdl': sdl,
  'tact': public['tact'],
}
  benchmarks += executable(
    'reader-' + name, 'reader.c', 'reader-@0@.c'.format(name), dependencies: [row, libraries],
  )
endforeach
foreach name, through_tact : {'sdl-events': '0', 'sdl-host': '1'}
  benchmarks += executable(
    'reader-' + name, 'reader.c', 'reader-sdl-events.c',
    c_args: '-DTHROUGH_TACT=' + through_tact, dependencies: [row, with_sdl2],
  )
endforeach
foreach name, libraries : {
  'files': [support, devices],
  'growth': public['tact-local'],
  'guest': [declare_dependency(sources: ['busy.c', 'gyro.c', 'remapping.c', 'side.c'], link_with: rig), rig_dependencies],
  'native': [support, sdl],
  'python': [],
  'reader-pad': [],
  'relay': libevdev,
  'virtual': support,
}
  benchmarks += executable(name, name + '.c', dependencies: [row, libraries])
endforeach
benchmarks += executable(
  'calls', 'calls.c', 'ranges.cpp',
  override_options: 'cpp_std=c++17', dependencies: [row, public['tact-local'], sdl],
)
benchmarks += executable(
  'glfw', 'glfw.c', '../support/program.c',
  dependencies: [row, with_glfw, cmocka, dependency('x11', required: false, disabler: true)],
)
if have_python
  benchmarks += [python_native, python_declarations]
endif
alias_target('bench', benchmarks)
