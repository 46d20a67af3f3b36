if not have_engine
  subdir_done()
endif

engine_sources = files(
  'action/action.c',
  'action/attach.c',
  'action/chord.c',
  'action/context.c',
  'action/options.c',
  'devices.c',
  'engine.c',
  'feedback.c',
  'input/input.c',
  'input/keyboard.c',
  'input/pointer.c',
  'input/press.c',
  'input/scanner.c',
  'input/touch.c',
  'layout.c',
  'model/device.c',
  'model/drift.c',
  'model/keymap.c',
  'model/pointer.c',
  'model/timer.c',
  'outbox/monitor.c',
  'outbox/motion.c',
  'outbox/outbox.c',
  'outbox/record.c',
  'players.c',
  'publish.c',
  'requests.c',
  'route/activity.c',
  'route/listen.c',
  'route/reserve.c',
  'route/route.c',
  'route/trace.c',
  'seat.c',
)

engine_lib = static_library('engine', engine_sources, dependencies: [protocol, xkbcommon], pic: true)
engine = declare_dependency(link_with: engine_lib, dependencies: [protocol, xkbcommon])

# A library must never abort its game, so libtact-local gets the engine without its asserts.
embedded_engine_lib = static_library(
  'embedded-engine', engine_sources, c_args: '-DNDEBUG', dependencies: [protocol, xkbcommon],
  pic: true, build_by_default: false,
)
