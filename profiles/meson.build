profile_folder = get_option('prefix') / get_option('datadir') / 'tact/profiles'
install_data(
  'keyboard-and-mouse.json', 'swapped-face-buttons.json', 'turbo.json', install_dir: profile_folder,
)
