recording = declare_dependency(
  link_with: static_library(
    'recording', 'record/recording-read.c', 'record/recording-write.c', dependencies: local,
  ),
  dependencies: local,
)

diagnose = declare_dependency(
  link_with: static_library('diagnose', 'inspect/diagnose.c', dependencies: local),
)

stretcher = declare_dependency(
  link_with: static_library('stretcher', 'run/stretcher.c', dependencies: local),
)

tactctl_sources = files(
  'base/cli.c',
  'base/connection.c',
  'base/key-finder.c',
  'base/stop.c',
  'control/idle.c',
  'control/launcher.c',
  'control/manage.c',
  'input/inject-script.c',
  'input/inject.c',
  'input/watch-print.c',
  'input/watch.c',
  'inspect/doctor.c',
  'inspect/metrics.c',
  'inspect/report.c',
  'inspect/status.c',
  'inspect/trace.c',
  'record/record.c',
  'record/replay-live.c',
  'record/replay-offline.c',
  'record/replay.c',
  'run/console.c',
  'run/console-queries.c',
  'run/display.c',
  'run/exec.c',
  'run/forces.c',
  'run/forward.c',
  'run/init.c',
  'run/joystick.c',
  'run/machine.c',
  'run/macro.c',
  'run/nest.c',
  'run/output.c',
  'run/outputs.c',
  'run/profile.c',
  'run/readers.c',
  'run/relay.c',
  'run/requirements.c',
  'run/retroarch.c',
  'run/retype.c',
  'run/run.c',
  'run/sandbox.c',
  'run/shapes.c',
  'run/supervisor.c',
  'run/typist.c',
  'run/view.c',
  'run/weston.c',
  'run/wiring.c',
  'setup/calibrate.c',
  'setup/check.c',
  'setup/map.c',
  'setup/section.c',
)

ncursesw = dependency('ncursesw', required: get_option('ncurses'))
if ncursesw.found()
  tactctl_sources += files('inspect/screen.c', 'inspect/test.c', 'inspect/top.c')
endif

# Compiled either way, so that the linters see it.
no_screen = static_library('no-screen', 'inspect/no-screen.c', dependencies: local)

subcommands_dependencies = [diagnose, local, recording, stretcher, ncursesw]
subcommands = declare_dependency(
  link_with: static_library(
    'subcommands', tactctl_sources,
    objects: ncursesw.found() ? [] : no_screen.extract_all_objects(recursive: false),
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
