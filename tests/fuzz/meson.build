fuzz_targets = {
  'binding': [declare_dependency(link_args: '-Wl,--wrap=control_nearest_name')],
  'bindings-file': [declare_dependency(link_args: '-Wl,--wrap=cli_fail,--wrap=cli_note'), subcommands],
  'command': [],
  'mapping': [devices],
  'playback': [],
  'recording': [],
  'request': [],
  'ring': [],
  'script': [subcommands],
  'settings': [devices],
  'state': [devices],
}

foreach name, libraries : fuzz_targets
  target = static_library('target-' + name, name + '.c', dependencies: [internals, libraries])
  test(
    'seeds-' + name,
    executable('seeds-' + name, 'seeds.c', link_with: target, dependencies: [internals, libraries]),
    args: meson.current_source_dir() / 'seeds' / name / '*', suite: 'fuzz', protocol: 'tap',
  )
  if cc.get_id() == 'clang'
    executable(name, link_whole: target, link_args: '-fsanitize=fuzzer', build_by_default: false)
  endif
endforeach
