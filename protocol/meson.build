protocol_sources = common_sources + files(
  'address.c',
  'control.c',
  'event.c',
  'fold.c',
  'grid.c',
  'option.c',
  'request.c',
  'ring.c',
)

protocol_lib = static_library('protocol', protocol_sources, include_directories: includes, dependencies: libevdev, pic: true)
protocol = declare_dependency(link_with: protocol_lib, include_directories: includes, dependencies: [libevdev, libm])
