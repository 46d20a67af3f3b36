if not add_languages('cpp', native: false, required: want_tests)
  subdir_done()
endif

strict_cpp = [
  '-Wpedantic', '-Wconversion', '-Wsign-conversion', '-Wshadow', '-Wold-style-cast', '-Wextra-semi',
  '-Wzero-as-null-pointer-constant', '-Wnon-virtual-dtor', '-fno-exceptions', '-fno-rtti',
]
foreach standard : ['c++17', 'c++20']
  program = executable(
    'handles-' + standard, 'handles.cpp',
    cpp_args: strict_cpp, override_options: ['cpp_std=' + standard],
    dependencies: [public['tact-local'], cmocka.as_system()],
  )
  test(standard, program, suite: 'unit', protocol: 'tap', env: test_env)
endforeach
