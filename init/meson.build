tactd_keeper = executable('tactd-keeper', 'tactd-keeper.c', dependencies: protocol, install: true)

# Where a start-up script goes, and under which name, differs from one system to the next.
configure_file(
  input: 'tactd.in', output: 'tactd',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: get_option('datadir') / 'tact/init.d', install_mode: 'rwxr-xr-x',
)
