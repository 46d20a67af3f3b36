# The same sources make a library for each major version of SDL.
sdl_sources = files('clock.c', 'host.c', 'keyboard.c', 'mouse.c', 'pads.c')
sdl_hosts = {}

foreach major, version : {'2': '>= 2.26', '3': '>= 3.2'}
  name = 'tact-sdl' + major
  wanted = get_option('sdl' + major).require(have_local, error_message: name + ' needs tact-local')
  library = dependency(
    'sdl' + major, version: version, required: wanted, method: 'pkg-config', include_type: 'system',
  )
  summary('lib' + name, library.found(), bool_yn: true)
  if not library.found()
    if wanted.allowed()
      message('Leaving out lib@0@: it needs SDL @1@ (libsdl@2@-dev)'.format(name, version, major))
    endif
    continue
  endif

  sdl_api = declare_dependency(compile_args: '-DSDL_API=' + major, dependencies: library)
  shared = shared_library(
    name, sdl_sources,
    include_directories: includes,
    link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libtact-sdl.sym',
    link_depends: 'libtact-sdl.sym',
    dependencies: [public['tact-local'], sdl_api],
    version: meson.project_version(),
    install: true,
    install_rpath: '$ORIGIN',
  )
  pkgconfig.generate(
    name: name,
    description: 'tact for a game on SDL@0@, with or without the daemon'.format(major),
    libraries: ['-L${libdir}', '-l' + name],
    requires: ['tact-local', 'sdl' + major],
  )
  public += {name: declare_dependency(link_with: shared, dependencies: [public['tact-local'], library])}
  meson.override_dependency(name, public[name])
  sdl_hosts += {major: [public[name], sdl_api]}
endforeach

if sdl_hosts.keys().length() > 0
  install_headers('../include/tact-sdl.h')
endif
