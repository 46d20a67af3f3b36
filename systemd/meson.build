prefix = get_option('prefix')
units = {
  'bindir': prefix / get_option('bindir'),
  'hardening': '''# tactd takes real-time priority and locks its memory. Its own guards keep it from hanging the machine.
LimitRTPRIO=10
LimitMEMLOCK=infinity
NoNewPrivileges=yes
LockPersonality=yes
MemoryDenyWriteExecute=yes
RestrictAddressFamilies=AF_UNIX AF_NETLINK
RestrictNamespaces=yes
RestrictSUIDSGID=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM
UMask=0077
''',
}

if have_systemd
  subdir('user')
  subdir('system')
endif
install_data('tactd.ini', install_dir: get_option('datadir') / 'doc/tact')
