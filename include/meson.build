# In the order in which <tact.h> includes them, which is also that of the API reference.
header_parts = files(
  'tact/base.h', 'tact/map.h', 'tact/game.h', 'tact/ui.h', 'tact/devices.h', 'tact/network.h',
  'tact/recording.h', 'tact/launcher.h', 'tact/virtual.h',
)
c_headers = files('tact.h') + header_parts + files('tact-local.h', 'tact-sdl.h', 'tact-glfw.h')

# Each library installs the header that has its name.
install_headers(header_parts, subdir: 'tact')
install_headers('tact.hpp')
