install_data(
  '70-tact-pads.rules', '99z-tact-run.rules',
  install_dir: get_option('prefix') / 'lib/udev/rules.d',
)
