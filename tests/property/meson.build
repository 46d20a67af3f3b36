# A sanitizer or an emulator makes each sequence many times slower.
slowed = get_option('b_sanitize') != 'none' or meson.is_cross_build()
sequences = '-DSEQUENCES=@0@'.format(slowed ? 500 : 10000)

# Meson has malloc() fill every block, and here that is gigabytes of buffers that go unused.
test(
  'routing', executable('routing', 'routing.c', 'model.c', c_args: sequences, dependencies: support),
  suite: 'property', protocol: 'tap', timeout: 300,
  env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP', 'MALLOC_PERTURB_': '0'},
)
test(
  'mixed-options', executable('mixed-options', 'options.c', dependencies: support),
  suite: 'property', protocol: 'tap', timeout: 300,
  env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP', 'MALLOC_PERTURB_': '0'},
)
