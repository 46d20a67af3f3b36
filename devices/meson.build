device_data = files(
  '10-drivers.ini', '20-pads.ini', '30-arcade.ini', '40-guns.ini', '50-wheels-and-sticks.ini',
)
device_data_folder = get_option('datadir') / 'tact/devices'
install_data(device_data, install_dir: device_data_folder)

# tactd holds a copy, for when it runs without being installed.
known_devices = custom_target(
  input: device_data,
  output: 'known-devices.inc',
  command: [find_program('../tools/list-devices'), '--c', '@INPUT@'],
  capture: true,
)
