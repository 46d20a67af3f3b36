paths = {
  'version': meson.project_version(),
  'libdir': get_option('prefix') / get_option('libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'pointer_size': cc.sizeof('void *'),
}
foreach name : ['tact-config.cmake', 'tact-config-version.cmake']
  configure_file(
    input: name + '.in', output: name, configuration: paths,
    install_dir: get_option('libdir') / 'cmake/tact',
  )
endforeach
