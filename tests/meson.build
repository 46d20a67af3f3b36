cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found() or not have_daemon
  subdir_done()
endif

test_env = environment({'CMOCKA_MESSAGE_OUTPUT': 'TAP'})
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
subdir('compile')
subdir('kernel')
