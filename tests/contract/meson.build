# What games rely on. Most of these run twice: in-process, and against the real tactd.
foreach name : [
  'action-ids', 'prediction', 'wide-commands',
  'actions', 'axis-bindings', 'modifiers', 'rebinding',
  'contexts', 'devices', 'each-player', 'editing', 'focus', 'frames', 'idle', 'limits',
  'listening', 'network', 'owners', 'pointer', 'polls', 'reservations', 'seat', 'sync', 'text',
  'feedback', 'instruments', 'lobby', 'scans', 'sensors', 'touchpad',
  'threads', 'tick-rate', 'ticks',
]
  test(
    name, executable(name, name + '.c', dependencies: support),
    suite: name == 'threads' ? ['contract', 'threads'] : ['contract'],
    protocol: 'tap', env: test_env, timeout: 300, depends: tactd,
  )
endforeach
