# What games rely on. Most of these run twice: in-process, and against the real tactd.
foreach name : [
  'actions', 'axis-bindings', 'contexts', 'devices', 'each-player', 'focus', 'frames',
  'instruments', 'limits', 'lobby', 'mistakes', 'modes', 'modifiers', 'network', 'owners',
  'packets', 'playback', 'pointer', 'polls', 'rebinding', 'reservations', 'scans', 'seat', 'sensors',
  'sync', 'text', 'threads', 'tick-rate', 'ticks', 'wide-commands',
]
  test(
    name, executable(name, name + '.c', dependencies: support),
    suite: name == 'threads' ? ['contract', 'threads'] : ['contract'],
    protocol: 'tap', env: test_env, timeout: 300, depends: tactd,
  )
endforeach
