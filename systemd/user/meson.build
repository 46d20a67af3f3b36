# Under any other prefix, such as ~/.local, systemd looks only in the folders for shared data.
user_unit_dir = (prefix in ['/usr', '/usr/local'] ? 'lib' : get_option('datadir')) / 'systemd/user'

configure_file(
  input: 'tactd.service.in', output: '@BASENAME@', configuration: units, install_dir: user_unit_dir,
)
install_data('tactd.socket', install_dir: user_unit_dir)
