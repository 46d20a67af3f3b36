"""Input for Linux games and kiosks that have no window system: Python's interface to libtact.

    with tact.connect("my-game") as input:
        player = input.attach(tact.Map({"Jump": "KEY_SPACE, PAD_SOUTH"}))
        for frame in input:
            if frame.pressed(player, "Jump"):
                print("jump")

Each method does what the C call of the same name does, and the header <tact.h> describes that.
"""
from .commands import (Command as Command, History as History, Queue as Queue,
                       decode_packet as decode_packet, encode_packet as encode_packet)
from .connection import Connection as Connection, connect as connect
from .contexts import Context as Context
from .editing import Field as Field
from .errors import ClosedError as ClosedError, Error as Error, StaleFrameError as StaleFrameError
from .frames import Frame as Frame
from .leases import Lease as Lease
from .local import LocalConnection as LocalConnection
from .maps import Map as Map
from .names import (control as control, control_name as control_name,
                    daemon_status as daemon_status, device_kind_name as device_kind_name,
                    version as version)
from .rebinding import Rebinding as Rebinding
from .values import *
from .virtual import VirtualDevice as VirtualDevice
