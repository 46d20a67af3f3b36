tactctl_sources = files(
  'check.c',
  'cli.c',
  'main.c',
)

tactctl = executable(
  'tactctl', tactctl_sources, dependencies: [client, core, ncursesw], install: true,
)
