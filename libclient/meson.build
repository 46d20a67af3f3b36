subdir('command')
subdir('map')

client_sources = command_sources + map_sources + files(
  'error.c',
  'names.c',
)

client_dependencies = [protocol, json_c, libevdev, threads]
client_lib = static_library('client', client_sources, dependencies: client_dependencies, pic: true)

# With its private symbols, for tactctl and the tests.
client = declare_dependency(link_with: client_lib, dependencies: client_dependencies)
