daemon_starter_sources = files('daemon.c', 'main.c', 'scratch.c')
support_sources = daemon_starter_sources + files('program.c', 'rig.c', 'usage.c')

# Apart from the rest, because it needs no cmocka and the fuzzers use it too.
internals_dependencies = [local, recording, diagnose]
internals = declare_dependency(
  link_with: static_library('internals', 'internals.c', dependencies: internals_dependencies),
  dependencies: internals_dependencies,
)

support_dependencies = [internals, cmocka]
support_lib = static_library(
  'support', support_sources, c_args: test_args, dependencies: support_dependencies,
)
support = declare_dependency(
  link_with: support_lib, compile_args: test_args, dependencies: support_dependencies,
)

allocations = declare_dependency(
  sources: files('allocations.c'),
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup',
)
