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
  'report.c',
  'status.c',
  'table.c',
  'top-pad.c',
  'top.c',
  'watch-print.c',
  'watch-record.c',
  'watch.c',
)

tactctl = executable(
  'tactctl', tactctl_sources, dependencies: [client, core, ncursesw], install: true,
)
