test(
  'headers-and-docs', files('run'),
  args: [meson.project_source_root(), tactctl, api_reference],
  suite: 'compile', protocol: 'tap', timeout: 120,
)
test(
  'layers', files('layers'),
  args: [meson.project_source_root(), tactctl], suite: 'compile', protocol: 'tap', timeout: 120,
)
test(
  'linking', files('linking'),
  args: [meson.project_source_root(), meson.project_build_root()],
  suite: 'compile', protocol: 'tap', timeout: 120,
)
