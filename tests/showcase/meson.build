# The examples that need more than libc. A disabler leaves a test out with its example.
test(
  'game', executable('game', 'game.c', game, dependencies: [support, found['pangocairo']]),
  suite: 'showcase', protocol: 'tap', env: test_env,
)
test(
  'netplay', executable('netplay', 'netplay.c', dependencies: [support, found['libenet']]),
  suite: 'showcase', protocol: 'tap', env: test_env, timeout: 300,
)

# These need an X server or QEMU, so tools/test runs them in a stage of their own.
executable('window', 'window.c', dependencies: support)
executable('guest', 'guest.c', 'machine.c', dependencies: [support, found['pangocairo']])
