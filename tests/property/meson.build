test(
  'routing', executable('routing', 'routing.c', 'model.c', dependencies: support),
  suite: 'property', protocol: 'tap', env: test_env, timeout: 300,
)
