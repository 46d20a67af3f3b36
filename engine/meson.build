if not have_engine
  subdir_done()
endif

engine_sources = files(
  'action/action.c',
  'action/attach.c',
  'action/chord.c',
  'action/context.c',
  'action/modifiers.c',
  'action/modifiers/dead-zone.c',
  'action/modifiers/hold.c',
  'action/modifiers/multi-tap.c',
  'action/understand.c',
  'base/blocks.c',
  'base/effects.c',
  'base/timer.c',
  'clients.c',
  'dispatch.c',
  'engine.c',
  'handlers.c',
  'hotplug.c',
  'input/button.c',
  'input/keyboard.c',
  'input/kinds.c',
  'input/pointer-change.c',
  'input/pointer.c',
  'input/press.c',
  'input/touch.c',
  'input/wheel.c',
  'inspect.c',
  'layout.c',
  'model/device.c',
  'model/keymaps.c',
  'model/pointer.c',
  'model/xkb-keyboard.c',
  'outbox/contents.c',
  'outbox/monitor.c',
  'outbox/outbox.c',
  'outbox/poll-grid.c',
  'outbox/record.c',
  'publish.c',
  'requests.c',
  'route/hotkey.c',
  'route/idle.c',
  'route/last-used.c',
  'route/listen.c',
  'route/reserve.c',
  'route/route.c',
  'scheduler.c',
  'seat/claim.c',
  'seat/holder.c',
  'seat/seat.c',
)

engine_lib = static_library('engine', engine_sources, dependencies: [protocol, xkbcommon], pic: true)
engine = declare_dependency(link_with: engine_lib, dependencies: [protocol, xkbcommon])

# A library must never abort its game, so libtact-local gets the engine without its asserts.
embedded_engine_lib = static_library(
  'embedded-engine', engine_sources, c_args: '-DNDEBUG', dependencies: [protocol, xkbcommon],
  pic: true, build_by_default: false,
)
