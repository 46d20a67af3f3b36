install_subdir(
  '.', strip_directory: true, exclude_files: 'meson.build',
  install_dir: get_option('datadir') / 'doc/tact',
)

api_reference = custom_target(
  input: c_headers,
  output: 'api.md',
  command: [find_program('awk', native: true), '-f', files('../tools/make-api.awk'), '@INPUT@'],
  capture: true,
  install: true,
  install_dir: get_option('datadir') / 'doc/tact/game',
)

if not find_program('lowdown', required: get_option('man'), native: true).found()
  subdir_done()
endif

make_man = find_program('../tools/make-man')
foreach page : [
  ['tactd', '1', 'operator/tactd.md', 'input service for games and kiosks', '`tactd` [OPTION...]'],
  ['tactd-keeper', '1', 'operator/tactd-keeper.md', 'restart tactd and keep its devices', '`tactd-keeper` COMMAND [ARGUMENT...]'],
  ['tactctl', '1', 'operator/tactctl.md', 'inspect and drive tactd', '`tactctl` SUBCOMMAND [ARGUMENT...]'],
  ['tactd.ini', '5', 'operator/settings.md', 'settings of tactd', '`/etc/tact/tactd.ini`'],
  ['tact-bindings', '5', 'game/bindings.md', 'actions of a game', '`tactctl check` FILE'],
]
  custom_target(
    input: page[2],
    output: page[0] + '.' + page[1],
    command: [make_man, '@INPUT@', page[0], page[1], page[3], page[4]],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page[1],
  )
endforeach
