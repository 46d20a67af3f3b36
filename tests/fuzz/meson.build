fuzz_targets = {
  'binding': [declare_dependency(link_args: '-Wl,--wrap=control_nearest_name')],
  'command': [],
  'mapping': [devices],
  'recording': [],
  'request': [],
  'ring': [],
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
