system_unit_dir = 'lib/systemd/system'

configure_file(
  input: 'tactd.service.in', output: '@BASENAME@', configuration: units,
  install_dir: system_unit_dir,
)
install_data('tactd.socket', 'tactd-control.socket', install_dir: system_unit_dir)
install_data('tact.sysusers', rename: 'tact.conf', install_dir: 'lib/sysusers.d')
