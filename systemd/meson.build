prefix = get_option('prefix')
units = {
  'bindir': prefix / get_option('bindir'),
  'hardening': '''NoNewPrivileges=yes
LockPersonality=yes
MemoryDenyWriteExecute=yes
RestrictAddressFamilies=AF_UNIX AF_NETLINK
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM
UMask=0077
''',
}

subdir('user')
subdir('system')
install_data('tactd.ini', install_dir: get_option('datadir') / 'doc/tact')
