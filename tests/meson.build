cmocka = dependency('cmocka', required: want_tests.require(
  have_daemon and have_local and want_examples.allowed(),
  error_message: 'the tests run the daemon, libtact-local and the examples',
))
if not cmocka.found()
  subdir_done()
endif

test_env = environment({
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'LSAN_OPTIONS': 'suppressions="@0@"'.format(meson.current_source_dir() / 'support/known-leaks.txt'),
})
test_args = [
  '-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
  '-DBUILD_DIR="@0@"'.format(meson.project_build_root()),
]

subdir('support')
subdir('unit')
subdir('contract')
subdir('property')
subdir('fuzz')
subdir('abi')
subdir('daemon')
subdir('sdl')
subdir('cpp')
subdir('python')
subdir('compile')
subdir('showcase')

# Nothing runs these under a sanitizer, and they are a quarter of the build.
if get_option('b_sanitize') == 'none'
  subdir('kernel')
  subdir('bench')
endif
