recording = declare_dependency(
  link_with: static_library(
    'recording', 'recording-read.c', 'recording-write.c', dependencies: local,
  ),
  dependencies: local,
)

diagnose = declare_dependency(
  link_with: static_library('diagnose', 'diagnose.c', dependencies: local),
)

stretcher = declare_dependency(
  link_with: static_library('stretcher', 'run/stretcher.c', dependencies: local),
)

tactctl_sources = files(
  'calibrate.c',
  'check.c',
  'cli.c',
  'connection.c',
  'doctor.c',
  'inject-script.c',
  'inject.c',
  'key-finder.c',
  'launcher.c',
  'manage.c',
  'map.c',
  'metrics.c',
  'obstacles.c',
  'raw-controls.c',
  'record.c',
  'replay-live.c',
  'replay-offline.c',
  'replay.c',
  'report.c',
  'run/console.c',
  'run/ending.c',
  'run/file-watch.c',
  'run/forward.c',
  'run/games.c',
  'run/init.c',
  'run/job-control.c',
  'run/layers.c',
  'run/machine.c',
  'run/needs.c',
  'run/nest.c',
  'run/output.c',
  'run/outputs.c',
  'run/pass-through.c',
  'run/profile.c',
  'run/relay.c',
  'run/retroarch.c',
  'run/retype.c',
  'run/rumble.c',
  'run/run.c',
  'run/sandbox.c',
  'run/shapes/keyboard.c',
  'run/shapes/mouse.c',
  'run/shapes/pad.c',
  'run/shapes/pointer.c',
  'run/shapes/touchscreen.c',
  'run/supervisor.c',
  'run/view.c',
  'run/words.c',
  'screen.c',
  'section.c',
  'status.c',
  'stop.c',
  'table.c',
  'test-rows.c',
  'test.c',
  'top-pad.c',
  'top.c',
  'watch-print.c',
  'watch-record.c',
  'watch.c',
)

subcommands_dependencies = [diagnose, local, recording, stretcher, ncursesw]
subcommands = declare_dependency(
  link_with: static_library(
    'subcommands', tactctl_sources,
    c_args: '-DPROFILE_FOLDER="@0@"'.format(profile_folder),
    dependencies: subcommands_dependencies,
  ),
  dependencies: subcommands_dependencies,
)

tactctl = executable('tactctl', 'main.c', dependencies: subcommands, install: true)
install_data(
  'completion.bash',
  rename: 'tactctl', install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_symlink(
  'tactd',
  pointing_to: 'tactctl', install_dir: get_option('datadir') / 'bash-completion/completions',
)
