made_nodes = declare_dependency(sources: 'made-nodes.c', dependencies: devices)

# One program for each NAME.c, with what it links beside tests/support.
unit_tests = {
  'binding': [],
  'bindings-file': [],
  'command-encoding': [],
  'command-history': [],
  'command-making': [],
  'command-pacing': [],
  'command-queue': [],
  'classify': [devices],
  'kernel-release': [devices],
  'known-devices': [made_nodes],
  'loop': [devices],
  'map': [],
  'motion-merger': [devices],
  'options': [],
  'out-of-memory': [allocations],
  'pads': [devices],
  'players': [devices],
  'ring': [],
  'settings': [devices],
  'stretcher': [stretcher],
  'touch-splitter': [devices],
  'worker': [devices],
}

plain_sdl = dependency('sdl2', required: false, include_type: 'system')
if plain_sdl.found()
  unit_tests += {'sdl-lines': [made_nodes, plain_sdl]}
endif

foreach name, libraries : unit_tests
  program = executable(name, name + '.c', dependencies: [libraries, support])
  test(name, program, suite: 'unit', protocol: 'tap', env: test_env, timeout: 300)
endforeach
