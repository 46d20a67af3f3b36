project(
  'tact', 'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DTACT_VERSION="@0@"'.format(meson.project_version()),
  '-fno-math-errno',
  cc.get_supported_arguments(
    '-fno-plt',
    '-fno-semantic-interposition',
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-format-truncation',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

public_includes = include_directories('include')
includes = [include_directories('.'), public_includes]

libm = cc.find_library('m', required: false)
threads = dependency('threads')
libevdev = dependency('libevdev')
json_c = dependency('json-c', include_type: 'system')

# A game that has tact as a subproject gets only the libraries, unless it asks for more.
want_daemon = get_option('daemon').disable_auto_if(meson.is_subproject())
want_examples = get_option('examples').disable_auto_if(meson.is_subproject())
want_tests = get_option('tests').disable_auto_if(meson.is_subproject())
want_local = get_option('local')

# The daemon and libtact-local share the engine, which needs xkbcommon.
xkbcommon = dependency(
  'xkbcommon', required: want_local.enabled() or want_daemon.disabled() ? want_local : want_daemon,
)
libinput = dependency('libinput', version: '>= 1.21', required: want_daemon)
libudev = dependency('libudev', required: want_daemon)
libuv = dependency('libuv', version: '>= 1.44.2', required: want_daemon)
have_engine = xkbcommon.found()
have_local = have_engine and want_local.allowed()
have_daemon = true
foreach library : [xkbcommon, libinput, libudev, libuv]
  have_daemon = have_daemon and library.found()
endforeach

# The libraries never link libsystemd. Built alone, they name its commands unless it is disabled.
want_systemd = get_option('systemd')
libsystemd = have_daemon ? dependency('libsystemd', required: want_systemd) : dependency('', required: false)
have_systemd = have_daemon ? libsystemd.found() : want_systemd.allowed()
add_project_arguments('-DHAVE_SYSTEMD=@0@'.format(have_systemd.to_int()), language: 'c')

subdir('include')
subdir('common')
subdir('protocol')
subdir('engine')
subdir('libclient')
subdir('sdl')
subdir('glfw')
subdir('cmake')
subdir('python')
if have_daemon
  subdir('devices')
  subdir('daemon')
  subdir('profiles')
  subdir('tactctl')
  subdir('udev')
  subdir('init')
  subdir('systemd')
  subdir('docs')
endif
subdir('examples')
subdir('tests')

summary(
  {'libtact-local': have_local, 'tactd and tactctl': have_daemon, 'systemd': libsystemd.found()},
  bool_yn: true,
)
