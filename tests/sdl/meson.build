# These link the shared libraries, so they take only those parts of tests/support that need no more.
daemon_starter = static_library(
  'daemon-starter', objects: [
    support_lib.extract_objects(daemon_starter_sources),
    protocol_lib.extract_objects(common_sources),
  ],
)

# Each program is built for each version of SDL that was found.
foreach major, libraries : sdl_hosts
  stage = static_library(
    'stage' + major, 'stage.c',
    c_args: test_args, include_directories: includes, dependencies: [libraries, cmocka],
  )
  foreach name : ['keys-and-mouse', 'pads', 'sources']
    test_name = 'sdl@0@-@1@'.format(major, name)
    program = executable(
      test_name, name + '.c', link_with: [stage, daemon_starter],
      c_args: test_args, include_directories: includes, dependencies: [libraries, cmocka, libm],
    )
    test(test_name, program, suite: 'sdl', protocol: 'tap', env: test_env, timeout: 300, depends: tactd)
  endforeach
endforeach

if sdl_hosts.keys().length() == 2
  foreach major, other : {'2': '3', '3': '2'}
    test_name = 'sdl@0@-other-version'.format(major)
    program = executable(
      test_name, 'other-version.c', link_with: daemon_starter,
      c_args: test_args, include_directories: includes,
      dependencies: [sdl_hosts[major][1], sdl_hosts[other][0].partial_dependency(links: true), cmocka],
    )
    test(test_name, program, suite: 'sdl', protocol: 'tap', env: test_env)
  endforeach
endif
