python = import('python').find_installation(
  'python3', required: get_option('python').disable_auto_if(meson.is_subproject()),
)
python_headers = python.found() ? python.dependency(
  required: get_option('python'), include_type: 'system',
) : python
have_python = python_headers.found() and cc.check_header(
  'Python.h', dependencies: python_headers, required: get_option('python'),
)
summary('Python package', have_python, bool_yn: true)
if not have_python
  subdir_done()
endif

packages = python.get_install_dir(pure: true)
install_subdir('tact', install_dir: packages, exclude_directories: '__pycache__')
python_native = python.extension_module(
  '_native', 'native/lock.c', 'native/module.c', 'native/reader.c',
  include_directories: includes,
  dependencies: python_headers,
  install: true,
  install_dir: packages / 'tact',
)
python_declarations = custom_target(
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
