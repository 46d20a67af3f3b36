# Each program is built for each version of SDL that was found.
foreach major, libraries : sdl_hosts
  foreach name : ['keys-and-mouse', 'pads', 'sources']
    test_name = 'sdl@0@-@1@'.format(major, name)
    program = executable(
      test_name, name + '.c', 'stage.c', '../support/daemon.c', '../support/scratch.c',
      common_sources,
      c_args: test_args, include_directories: includes, dependencies: [libraries, cmocka, libm],
    )
    test(test_name, program, suite: 'sdl', protocol: 'tap', env: test_env, timeout: 300, depends: tactd)
  endforeach
endforeach

if sdl_hosts.keys().length() == 2
  foreach major, other : {'2': '3', '3': '2'}
    test_name = 'sdl@0@-other-version'.format(major)
    program = executable(
      test_name, 'other-version.c',
      c_args: test_args, include_directories: includes,
      dependencies: [sdl_hosts[major][1], sdl_hosts[other][0].partial_dependency(links: true), cmocka],
    )
    test(test_name, program, suite: 'sdl', protocol: 'tap', env: test_env)
  endforeach
endif
