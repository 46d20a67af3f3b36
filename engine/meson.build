if not have_engine
  subdir_done()
endif

engine_sources = files(
  'action.c',
  'chord.c',
  'client.c',
  'context.c',
  'engine.c',
  'debounce.c',
  'device.c',
  'hotkey.c',
  'idle.c',
  'keyboard.c',
  'listen.c',
  'pointer.c',
  'poll.c',
  'press.c',
  'publish.c',
  'record.c',
  'reserve.c',
  'route.c',
  'seat.c',
  'tap.c',
  'touch.c',
  'typist.c',
  'layout.c',
)

engine_lib = static_library('engine', engine_sources, dependencies: [protocol, xkbcommon], pic: true)
engine = declare_dependency(link_with: engine_lib, dependencies: [protocol, xkbcommon])
