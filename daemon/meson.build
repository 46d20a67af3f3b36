if not have_local
  subdir_done()
endif

core_sources = files(
  'layout/load.c',
)

core_lib = static_library('core', core_sources, dependencies: [protocol, xkbcommon], pic: true)
core = declare_dependency(link_with: core_lib, dependencies: [protocol, xkbcommon])

if not have_daemon
  subdir_done()
endif

subdir('devices')
