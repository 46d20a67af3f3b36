prefix = get_option('prefix')
units = {
  'bindir': prefix / get_option('bindir'),
  'restart': '''# The devices stay open and grabbed in systemd's store while tactd restarts. The script lets them go
# if it does not come back, and slows the attempts down.
Restart=always
RestartSec=0
NotifyAccess=all
FileDescriptorStoreMax=512
ExecStopPost=-+@0@ %t/tact/tactd-ended'''.format(prefix / get_option('datadir') / 'tact/tactd-ended'),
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
  install_data('tactd-ended', install_dir: get_option('datadir') / 'tact', install_mode: 'rwxr-xr-x')
endif
install_data('tactd.ini', install_dir: get_option('datadir') / 'doc/tact')
