profile_folder = get_option('prefix') / get_option('datadir') / 'tact/profiles'
install_data(
  'browser.json', 'four-way.json', 'keyboard-and-mouse.json', 'macro.json',
  'shift-layer.json', 'swapped-face-buttons.json', 'turbo.json',
  install_dir: profile_folder,
)
