client_sources = files(
  'api/connection.c',
  'api/context.c',
  'api/devices.c',
  'api/focus.c',
  'api/lease.c',
  'api/prompt.c',
  'api/rebind.c',
  'api/recording.c',
  'api/ticks.c',
  'api/trace.c',
  'api/unreleased.c',
  'api/update.c',
  'api/virtual.c',
  'backend/remote.c',
  'backend/socket.c',
  'base/coder.c',
  'base/error.c',
  'base/names.c',
  'command/combine.c',
  'command/command.c',
  'command/encoding.c',
  'command/history.c',
  'command/origins.c',
  'command/packet.c',
  'command/queue.c',
  'frame/action-table.c',
  'frame/coding.c',
  'frame/edit.c',
  'frame/frame.c',
  'frame/held.c',
  'frame/read.c',
  'map/binding.c',
  'map/label.c',
  'map/load.c',
  'map/map.c',
  'map/options.c',
  'map/replace.c',
  'map/save.c',
  'state/contexts.c',
  'state/desired.c',
  'state/session.c',
  'tick/accumulator.c',
  'tick/clock.c',
)

client_dependencies = [protocol, json_c, libevdev, threads]

# Link-time optimisation would bind tact_error() to this copy, which base/message.c must avoid.
message_lib = static_library(
  'message', 'base/message.c', dependencies: protocol, pic: true, override_options: 'b_lto=false',
)
client_lib = static_library(
  'client', client_sources, objects: message_lib.extract_all_objects(recursive: false),
  dependencies: client_dependencies, pic: true,
)

# With its private symbols, for tactctl and the tests.
client = declare_dependency(link_with: client_lib, dependencies: client_dependencies)

products = {
  'tact': {
    'description': 'Input for games and kiosks that have no window system',
    'parts': [protocol_lib, client_lib],
    'requires': [json_c, libevdev],
    'scripts': ['libtact.sym'],
  },
}

if have_engine
  local_lib = static_library(
    'local', 'backend/host.c', 'backend/local.c', 'backend/local-devices.c',
    dependencies: [client, xkbcommon], pic: true,
  )
  local = declare_dependency(link_with: local_lib, dependencies: [client, engine])
endif
if have_local
  products += {
    'tact-local': {
      'description': 'tact inside the game\'s own process, for windows and tests',
      'parts': [protocol_lib, client_lib, embedded_engine_lib, local_lib],
      'requires': [json_c, libevdev, xkbcommon],
      'scripts': ['libtact.sym', 'libtact-local.sym'],
    },
  }
endif

pkgconfig = import('pkgconfig')
objcopy = find_program('objcopy')
public = {}

# Other JSON libraries use json-c's names, so the static libraries hide a copy of it inside.
json_c_archive = []
if json_c.type_name() == 'pkgconfig'
  json_c_path = json_c.get_variable('libdir') / 'libjson-c.a'
  json_c_archive = import('fs').is_file(json_c_path) ? [json_c_path] : []
endif

# With link-time optimisation the objects hold the compiler's own form, in which objcopy hides nothing.
machine_code = []
if get_option('b_lto')
  machine_code = cc.get_id() == 'gcc' ? ['-flto=auto', '-flinker-output=nolto-rel'] : ['-flto']
endif

foreach name, library : products
  # Some distributions link with -Bsymbolic-functions, which would undo base/message.c.
  script_args = cc.get_supported_link_arguments('-Wl,--export-dynamic-symbol=tact_error')
  foreach script : library['scripts']
    script_args += '-Wl,--version-script=' + meson.current_source_dir() / script
  endforeach
  shared = shared_library(
    name,
    link_whole: library['parts'],
    link_args: script_args,
    link_depends: library['scripts'],
    dependencies: [library['requires'], libm, threads],
    version: meson.project_version(),
    install: true,
  )

  # The static library is one object with only tact_* global, so no private name can clash with
  # one of the game's. Those of libtact are weak, so that libtact-local's win if both are linked.
  linked = custom_target(
    input: library['parts'],
    output: name + '-linked.o',
    command: [
      cc.cmd_array(), get_option('c_link_args'), machine_code, '-r', '-nostdlib', '-o', '@OUTPUT@',
      '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive', json_c_archive,
    ],
  )
  hidden = custom_target(
    input: linked,
    output: name + '.o',
    command: [
      objcopy, '--wildcard', '--keep-global-symbol=tact_*',
      name == 'tact' ? '--weaken-symbol=tact_*' : [], '@INPUT@', '@OUTPUT@',
    ],
  )
  static = static_library(name, hidden, install: true)

  install_headers('../include' / name + '.h')
  pkgconfig.generate(
    name: name,
    description: library['description'],
    libraries: ['-L${libdir}', '-l' + name],
    libraries_private: ['-lm', '-pthread'],
    requires_private: library['requires'],
  )
  public += {name: declare_dependency(link_with: shared, include_directories: public_includes)}
  meson.override_dependency(name, public[name], static: false)
  embedded = declare_dependency(
    link_with: static,
    include_directories: public_includes,
    dependencies: [library['requires'], libm, threads],
  )
  meson.override_dependency(name, embedded, static: true)
endforeach
