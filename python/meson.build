python = import('python').find_installation(
  'python3', required: get_option('python').disable_auto_if(meson.is_subproject()),
)
summary('Python package', python.found(), bool_yn: true)
if not python.found()
  subdir_done()
endif

packages = python.get_install_dir(pure: true)
install_subdir('tact', install_dir: packages, exclude_directories: '__pycache__')
custom_target(
  output: 'declarations.txt',
  command: [find_program('python3', native: true), files('../tools/make-python'), 'declarations'],
  depend_files: c_headers,
  capture: true,
  install: true,
  install_dir: packages / 'tact',
)

facts = {'libdir': get_option('prefix') / get_option('libdir'), 'version': meson.project_version()}
configure_file(
  input: 'libdir.txt.in', output: 'libdir.txt', configuration: facts, install_dir: packages / 'tact',
)

# pytest finds the fixture through these.
dist_info = packages / 'tact-@0@.dist-info'.format(meson.project_version())
configure_file(input: 'METADATA.in', output: 'METADATA', configuration: facts, install_dir: dist_info)
install_data('entry_points.txt', install_dir: dist_info)
