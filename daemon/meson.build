if not have_core
  subdir_done()
endif

core_sources = files(
  'core/action.c',
  'core/chord.c',
  'core/client.c',
  'core/context.c',
  'core/core.c',
  'core/debounce.c',
  'core/device.c',
  'core/hotkey.c',
  'core/idle.c',
  'core/keyboard.c',
  'core/listen.c',
  'core/pointer.c',
  'core/poll.c',
  'core/press.c',
  'core/publish.c',
  'core/record.c',
  'core/reserve.c',
  'core/route.c',
  'core/seat.c',
  'core/tap.c',
  'core/touch.c',
  'core/typist.c',
  'layout/load.c',
)

core_lib = static_library('core', core_sources, dependencies: [protocol, xkbcommon], pic: true)
core = declare_dependency(link_with: core_lib, dependencies: [protocol, xkbcommon])
