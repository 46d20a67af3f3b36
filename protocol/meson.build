protocol_sources = common_sources + files(
  'address.c',
  'context-options.c',
  'control-name.c',
  'control.c',
  'event-table.c',
  'event.c',
  'fold.c',
  'grid.c',
  'option.c',
  'request-table.c',
  'ring.c',
)

protocol_lib = static_library('protocol', protocol_sources, include_directories: includes, dependencies: libevdev, pic: true)
protocol = declare_dependency(link_with: protocol_lib, include_directories: includes, dependencies: [libevdev, libm])
