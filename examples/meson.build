if get_option('examples').disabled()
  subdir_done()
endif

# They link the shared libraries, so they can use nothing but the public API.
terminal = static_library('terminal', 'terminal.c')
foreach name : ['controllers', 'menu', 'stars']
  executable(name, name + '.c', dependencies: [public['tact'], libm], link_with: terminal)
endforeach

if have_local
  test_jump = executable('test-jump', 'test-jump.c', dependencies: public['tact-local'])
  test('test-jump', test_jump, suite: 'unit', protocol: 'tap')
endif
