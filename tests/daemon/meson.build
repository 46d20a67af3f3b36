# One program for each NAME.c, with what it links beside tests/support. These run the real tactd.
daemon_tests = {
  'cost': [allocations],
  'event-loop': [],
  'examples': [],
  'misbehaving': [],
  'ownership': [],
  'players': [],
  'recovery': [],
  'request-rate': [],
  'short-of-memory': [],
  'settings': [],
  'soak': [],
  'stalls': [],
  'startup': [],
  'stored-state': [],
  'switches': [],
  'tactctl-doctor': [],
  'tactctl-launcher': [],
  'tactctl-map': [],
  'tactctl-replay': [],
  'tactctl-run': [],
  'tactctl-trace': [],
  'tactctl-usage': [],
  'tactctl-watch': [],
  'wire': [],
  'whole-devices': [],
}

# These watch a process's memory or system calls. Under an emulator they would see the emulator's.
native_tests = ['cost', 'misbehaving', 'recovery', 'soak']

foreach name, libraries : daemon_tests
  program = executable(name, name + '.c', dependencies: [libraries, support])
  suites = name in native_tests ? ['daemon', 'native'] : ['daemon']
  test(name, program, suite: suites, protocol: 'tap', env: test_env, timeout: 300)
endforeach

executable(
  'failing-tactd', 'failing-tactd.c',
  objects: tactd.extract_all_objects(recursive: false), dependencies: [devices, allocations],
)

# This copy does not export its libevdev_next_event(), so libinput goes round it.
executable(
  'unhooked-tactd',
  objects: tactd.extract_all_objects(recursive: false), dependencies: devices,
  link_args: '-Wl,--exclude-libs,ALL',
)
