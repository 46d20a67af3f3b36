want_glfw = get_option('glfw').require(have_local, error_message: 'tact-glfw needs tact-local')
glfw = dependency(
  'glfw3', version: '>= 3.3', required: want_glfw, method: 'pkg-config', include_type: 'system',
)
summary('libtact-glfw', glfw.found(), bool_yn: true)
if not glfw.found()
  if want_glfw.allowed()
    message('Leaving out libtact-glfw: it needs GLFW >= 3.3 (libglfw3-dev)')
  endif
  subdir_done()
endif

shared = shared_library(
  'tact-glfw', 'host.c', 'keys.c', 'pads.c',
  c_args: '-DGLFW_INCLUDE_NONE',
  include_directories: includes,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libtact-glfw.sym',
  link_depends: 'libtact-glfw.sym',
  dependencies: [public['tact-local'], glfw],
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
install_headers('../include/tact-glfw.h')
pkgconfig.generate(
  name: 'tact-glfw',
  description: 'tact for a game on GLFW, with or without the daemon',
  libraries: ['-L${libdir}', '-ltact-glfw'],
  requires: ['tact-local', 'glfw3'],
)
public += {
  'tact-glfw': declare_dependency(link_with: shared, dependencies: [public['tact-local'], glfw]),
}
meson.override_dependency('tact-glfw', public['tact-glfw'])
