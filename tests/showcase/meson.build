# The examples that need more than libc. A disabler leaves a test out with its example.
showcase_tests = {
  'game': [game, found['pangocairo']],
  'launcher': [[], found['pangocairo']],
  'netplay': [netplay, found['libenet']],
}

foreach name, parts : showcase_tests
  program = executable(name, name + '.c', parts[0], dependencies: [support, parts[1]])
  test(name, program, suite: 'showcase', protocol: 'tap', env: test_env, timeout: 300)
endforeach

executable(
  'unseen-launcher', launcher, 'no-display.c',
  include_directories: includes, dependencies: [with_daemon, found['pangocairo']],
)

# These need an X server or QEMU, so tools/test runs them in a stage of their own.
executable('window', 'window.c', dependencies: support)
executable(
  'glfw', 'glfw.c', '../support/program.c', link_with: daemon_starter, export_dynamic: true,
  c_args: test_args, include_directories: includes, dependencies: [with_glfw, cmocka],
)
executable('guest', 'guest.c', 'machine.c', dependencies: [support, found['pangocairo']])
executable('browser', 'browser.c', 'machine.c', dependencies: support)
