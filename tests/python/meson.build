# A sanitized library cannot be loaded into an interpreter that is not.
if get_option('b_sanitize') == 'none' and have_python
  test(
    'python', files('run'),
    args: [meson.project_build_root(), 'tests/python'],
    suite: 'python', protocol: 'tap', timeout: 300, depends: [tactd, python_native],
  )
endif
