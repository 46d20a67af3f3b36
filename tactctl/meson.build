recording = declare_dependency(
  link_with: static_library(
    'recording', 'recording-read.c', 'recording-write.c', dependencies: local,
  ),
  dependencies: local,
)

diagnose = declare_dependency(
  link_with: static_library('diagnose', 'diagnose.c', dependencies: local),
)

tactctl_sources = files(
  'calibrate.c',
  'check.c',
  'cli.c',
  'connection.c',
  'doctor.c',
  'inject-keys.c',
  'inject-script.c',
  'inject.c',
  'launcher.c',
  'main.c',
  'manage.c',
  'obstacles.c',
  'record.c',
  'replay-live.c',
  'replay-offline.c',
  'replay.c',
  'report.c',
  'status.c',
  'stop.c',
  'table.c',
  'top-pad.c',
  'top.c',
  'watch-print.c',
  'watch-record.c',
  'watch.c',
)

tactctl = executable(
  'tactctl', tactctl_sources, dependencies: [diagnose, local, recording, ncursesw], install: true,
)
install_data(
  'completion.bash',
  rename: 'tactctl', install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_symlink(
  'tactd',
  pointing_to: 'tactctl', install_dir: get_option('datadir') / 'bash-completion/completions',
)
