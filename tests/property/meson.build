# Meson has malloc() fill every block, and here that is gigabytes of buffers that go unused.
test(
  'routing', executable('routing', 'routing.c', 'model.c', dependencies: support),
  suite: 'property', protocol: 'tap', timeout: 300,
  env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP', 'MALLOC_PERTURB_': '0'},
)
test(
  'mixed-options', executable('mixed-options', 'options.c', dependencies: support),
  suite: 'property', protocol: 'tap', timeout: 300,
  env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP', 'MALLOC_PERTURB_': '0'},
)
