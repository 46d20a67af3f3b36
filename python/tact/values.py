# This is the output of `tools/make-python values`. Edit the headers, and run that.
"""The constants, enums and plain structs of the C headers."""
from dataclasses import dataclass
from enum import IntFlag
from typing import Final

from ._enums import OpenEnum

__all__ = [
    "MAX_NAME",
    "MAX_ACTIONS",
    "MAX_BINDINGS",
    "MAX_CHORD",
    "MAX_TAPS",
    "MAX_CONTEXTS",
    "MAX_CAPTURES",
    "MAX_BLOCKERS",
    "MAX_RESERVED",
    "MAX_FIRINGS",
    "MAX_RECORDS",
    "MAX_PLAYERS",
    "MAX_DEVICES",
    "MAX_CONTACTS",
    "MAX_AXIS_STEPS",
    "MAX_FINGERS",
    "MAX_SCAN",
    "MAX_FORCES",
    "SLOTS",
    "WIDE_SLOTS",
    "UI_CLICK",
    "BINDING_SIZE",
    "LIGHT_DEFAULT",
    "COMMAND_MAX_BYTES",
    "PACKET_MAX_COMMANDS",
    "QUEUE_WINDOW",
    "QUEUE_SILENCE",
    "HISTORY_WINDOW",
    "WIDE_PARTS",
    "WIDE_MAX_BYTES",
    "AUTOCENTRE_SLOT",
    "Control",
    "ActionFlags",
    "Opposed",
    "ConnectFlags",
    "Status",
    "IdleFlags",
    "ContextFlags",
    "ContextState",
    "CommandFlags",
    "HoldFlags",
    "Channel",
    "LeaseMode",
    "RecordType",
    "Phase",
    "Modifier",
    "RecordFlags",
    "EditResult",
    "ListenFlags",
    "ListenState",
    "PromptFlags",
    "RebindFlags",
    "RebindState",
    "RebindAnswer",
    "DeviceKind",
    "DeviceFlags",
    "PlayerFlags",
    "ForceType",
    "PlayFlags",
    "ReserveFlags",
    "VirtualFlags",
    "LocalFlags",
    "Source",
    "HostFlags",
    "ActionState",
    "Pointer",
    "Contact",
    "FrameInfo",
    "Vector",
    "Edge",
    "Finger",
    "Rect",
    "Record",
    "Prompt",
    "Device",
    "Force",
    "Firing",
    "Rumble",
    "Light",
    "ForceChange",
    "HostChoice",
]

MAX_NAME: Final = 255
MAX_ACTIONS: Final = 1024
MAX_BINDINGS: Final = 4096
MAX_CHORD: Final = 7
MAX_TAPS: Final = 8
MAX_CONTEXTS: Final = 64
MAX_CAPTURES: Final = 256
MAX_BLOCKERS: Final = 256
MAX_RESERVED: Final = 64
MAX_FIRINGS: Final = 256
MAX_RECORDS: Final = 4096
MAX_PLAYERS: Final = 16
MAX_DEVICES: Final = 256
MAX_CONTACTS: Final = 64
MAX_AXIS_STEPS: Final = 32767
MAX_FINGERS: Final = 32
MAX_SCAN: Final = 8192
MAX_FORCES: Final = 8
SLOTS: Final = 32
WIDE_SLOTS: Final = 256
UI_CLICK: Final = "UI/Click"
BINDING_SIZE: Final = 256
LIGHT_DEFAULT: Final = 0x1000000
COMMAND_MAX_BYTES: Final = 1024
PACKET_MAX_COMMANDS: Final = 64
QUEUE_WINDOW: Final = 256
QUEUE_SILENCE: Final = 60
HISTORY_WINDOW: Final = 128
WIDE_PARTS: Final = 8
WIDE_MAX_BYTES: Final = 8192
AUTOCENTRE_SLOT: Final = MAX_FORCES


class Control(OpenEnum):
    REL = 0x400
    SW = 0x420
    ABS = 0x440
    WHEEL_UP = 0x480
    WHEEL_DOWN = 1153
    WHEEL_LEFT = 1154
    WHEEL_RIGHT = 1155
    PAD_SOUTH = 0x4a0
    PAD_EAST = 1185
    PAD_WEST = 1186
    PAD_NORTH = 1187
    PAD_BACK = 1188
    PAD_GUIDE = 1189
    PAD_START = 1190
    PAD_LEFT_STICK = 1191
    PAD_RIGHT_STICK = 1192
    PAD_LEFT_SHOULDER = 1193
    PAD_RIGHT_SHOULDER = 1194
    PAD_DPAD_UP = 1195
    PAD_DPAD_DOWN = 1196
    PAD_DPAD_LEFT = 1197
    PAD_DPAD_RIGHT = 1198
    PAD_MISC = 1199
    PAD_PADDLE1 = 1200
    PAD_PADDLE2 = 1201
    PAD_PADDLE3 = 1202
    PAD_PADDLE4 = 1203
    PAD_TOUCHPAD = 1204
    PAD_LEFT_X = 0x4e0
    PAD_LEFT_Y = 1249
    PAD_RIGHT_X = 1250
    PAD_RIGHT_Y = 1251
    PAD_LEFT_TRIGGER = 1252
    PAD_RIGHT_TRIGGER = 1253
    PAD_GYRO_PITCH = 0x4f0
    PAD_GYRO_YAW = 1265
    PAD_GYRO_ROLL = 1266


class ActionFlags(IntFlag):
    AXIAL = 1 << 0
    DEAD_ZONE = 1 << 1


class Opposed(OpenEnum):
    SUM = 0
    NEUTRAL = 1
    LAST = 2
    FIRST = 3
    POSITIVE = 4
    NEGATIVE = 5


class ConnectFlags(IntFlag):
    NO_SEAT = 1 << 0
    CONTROL = 1 << 1


class Status(OpenEnum):
    FOCUSED = 0
    NO_DAEMON = 1
    CONNECTING = 2
    NOT_REQUESTED = 3
    SEAT_TAKEN = 4
    SEAT_PINNED = 5
    OTHER_VT = 6
    LAPSED = 7
    EMERGENCY = 8
    RESTORING = 9


class IdleFlags(IntFlag):
    SWALLOW = 1 << 0


class ContextFlags(IntFlag):
    CONSUME = 1 << 0
    HOST = 1 << 1
    SHARED = 1 << 2
    MODAL = 1 << 3
    OFF = 1 << 4


class ContextState(OpenEnum):
    GONE = 0
    PENDING = 1
    LIVE = 2
    REFUSED = 3


class CommandFlags(IntFlag):
    FOLDED = 1 << 0
    REPEATED = 1 << 1
    PREDICTED = 1 << 2


class HoldFlags(IntFlag):
    KEYBOARD = 1 << 0
    POINTER = 1 << 1


class Channel(IntFlag):
    EVENTS = 1 << 0
    TEXT = 1 << 1
    EDGES = 1 << 2
    SENSORS = 1 << 3
    TOUCHPADS = 1 << 4
    BATTERIES = 1 << 5
    PENS = 1 << 6
    SCANS = 1 << 7
    POINTER = 1 << 8


class LeaseMode(IntFlag):
    EXCLUSIVE = 0
    PASS = 1 << 0
    HOST = 1 << 1


class RecordType(OpenEnum):
    KEY = 1
    TEXT = 2
    BUTTON = 3
    POINTER = 4
    SCROLL = 5
    TOUCH = 6
    AXIS = 7
    DEVICE_ADDED = 8
    DEVICE_REMOVED = 9
    GYRO = 10
    ACCELEROMETER = 11
    FINGER = 12
    BATTERY = 13
    SCAN = 14


class Phase(OpenEnum):
    PRESS = 1
    REPEAT = 2
    RELEASE = 3
    CANCEL = 4
    MOVE = 5


class Modifier(IntFlag):
    SHIFT = 1 << 0
    CTRL = 1 << 1
    ALT = 1 << 2
    SUPER = 1 << 3
    ALTGR = 1 << 4
    CAPS_LOCK = 1 << 5
    NUM_LOCK = 1 << 6


class RecordFlags(IntFlag):
    HOST = 1 << 0
    BLOCKED = 1 << 1
    CONSUMED = 1 << 2


class EditResult(IntFlag):
    CHANGED = 1 << 0
    ENTER = 1 << 1
    ESCAPE = 1 << 2
    FULL = 1 << 3


class ListenFlags(IntFlag):
    CHORDS = 1 << 0
    MOTION = 1 << 1
    ESCAPE = 1 << 2
    PARTS = 1 << 3
    MODELS = 1 << 4
    OWN_DEVICES = 1 << 5
    CLICKS = 1 << 6


class ListenState(OpenEnum):
    WAITING = 0
    HEARD = 1
    CANCELLED = 2


class PromptFlags(IntFlag):
    POSITIVE = 1 << 0
    NEGATIVE = 1 << 1


class RebindFlags(IntFlag):
    NEGATIVE = 1 << 0
    CHORDS = 1 << 1
    ESCAPE = 1 << 2
    CLICKS = 1 << 3
    OTHER_MAPS = 1 << 4


class RebindState(OpenEnum):
    LISTENING = 0
    CONFLICT = 1
    DONE = 2
    CANCELLED = 3
    FAILED = 4


class RebindAnswer(OpenEnum):
    CANCEL = 0
    SWAP = 1
    KEEP_BOTH = 2


class DeviceKind(OpenEnum):
    NONE = 0
    KEYBOARD = 1
    MOUSE = 2
    TOUCHPAD = 3
    TOUCHSCREEN = 4
    TABLET = 5
    PAD = 6
    JOYSTICK = 7
    OTHER = 8


class DeviceFlags(IntFlag):
    VIRTUAL = 1 << 0
    RUMBLES = 1 << 1
    HAS_GYRO = 1 << 2
    HAS_ACCELEROMETER = 1 << 3
    HAS_TOUCHPAD = 1 << 4
    HAS_LIGHT = 1 << 5
    HAS_PLAYER_LIGHTS = 1 << 6
    HAS_BATTERY = 1 << 7
    CHARGING = 1 << 8
    HAS_PEN = 1 << 9
    AUTOCENTRES = 1 << 10
    IS_WHEEL = 1 << 11
    IS_GUN = 1 << 12
    IS_SCANNER = 1 << 13


class PlayerFlags(IntFlag):
    HAS_DEVICE = 1 << 0
    LOST_DEVICE = 1 << 1
    REGAINED_DEVICE = 1 << 2
    MISSING_DEVICE = 1 << 3


class ForceType(OpenEnum):
    NONE = 0
    CONSTANT = 1
    SPRING = 2
    DAMPER = 3
    SINE = 4
    SQUARE = 5
    TRIANGLE = 6
    SAW_UP = 7
    SAW_DOWN = 8


class PlayFlags(IntFlag):
    CUT = 1 << 0


class ReserveFlags(IntFlag):
    PASS_TAPS = 1 << 0


class VirtualFlags(IntFlag):
    OWN_TEXT = 1 << 0


class LocalFlags(IntFlag):
    POLLED = 1 << 0
    REAL_TIME = 1 << 1


class Source(OpenEnum):
    AUTO = 0
    TACTD = 1
    WINDOW = 2


class HostFlags(IntFlag):
    OWN_VIEWPORT = 1 << 0
    ON_DESKTOP = 1 << 1
    ON_CONSOLE = 1 << 2
    OWN_CLOCK = 1 << 3
    TRUE_TIMES = 1 << 4


@dataclass(frozen=True, slots=True)
class ActionState:
    value: float = 0.0
    down_fraction: float = 0.0
    presses: int = 0
    releases: int = 0
    cancels: int = 0
    held: bool = False
    repeats: int = 0
    negative: bool = False


@dataclass(frozen=True, slots=True)
class Pointer:
    x: float = 0.0
    y: float = 0.0
    dx: int = 0
    dy: int = 0
    wheel: float = 0.0
    hwheel: float = 0.0


@dataclass(frozen=True, slots=True)
class Contact:
    id: int = 0
    device: int = 0
    x: float = 0.0
    y: float = 0.0
    flags: RecordFlags = RecordFlags(0)


@dataclass(frozen=True, slots=True)
class FrameInfo:
    time_us: int = 0
    interval_us: int = 0
    poll: int = 0
    polls: int = 0
    dropped: int = 0
    focused: bool = False
    overflowed: bool = False
    devices_changed: bool = False
    played_back: bool = False


@dataclass(frozen=True, slots=True)
class Vector:
    x: float = 0.0
    y: float = 0.0


@dataclass(frozen=True, slots=True)
class Edge:
    action: str = ""
    time_us: int = 0
    phase: Phase = Phase(0)
    device: int = 0
    value: float = 0.0


@dataclass(frozen=True, slots=True)
class Finger:
    id: int = 0
    device: int = 0
    player: int = 0
    x: float = 0.0
    y: float = 0.0


@dataclass(frozen=True, slots=True)
class Rect:
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0


@dataclass(frozen=True, slots=True)
class Record:
    time_us: int = 0
    target: int = 0
    epoch: int = 0
    device: int = 0
    type: RecordType = RecordType(0)
    phase: Phase = Phase(0)
    kind: DeviceKind = DeviceKind(0)
    player: int = 0
    modifiers: Modifier = Modifier(0)
    flags: RecordFlags = RecordFlags(0)
    control: int = 0
    keysym: int = 0
    codepoint: int = 0
    contact: int = 0
    x: float = 0.0
    y: float = 0.0
    dx: float = 0.0
    dy: float = 0.0
    value: float = 0.0
    z: float = 0.0


@dataclass(frozen=True, slots=True)
class Prompt:
    label: str = ""
    glyph: str = ""
    binding: str = ""
    device: int = 0


@dataclass(frozen=True, slots=True)
class Device:
    id: int = 0
    kind: DeviceKind = DeviceKind(0)
    player: int = 0
    flags: DeviceFlags = DeviceFlags(0)
    bus: int = 0
    vendor: int = 0
    product: int = 0
    version: int = 0
    name: str = ""
    battery: int = 0
    forces: int = 0
    key: int = 0


@dataclass(frozen=True, slots=True)
class Force:
    type: ForceType = ForceType(0)
    ms: int = 0
    strength: float = 0.0
    centre: float = 0.0
    dead_band: float = 0.0
    period_ms: int = 0


@dataclass(frozen=True, slots=True)
class Firing:
    reservation: int = 0
    time_us: int = 0
    device: int = 0
    player: int = 0
    device_flags: DeviceFlags = DeviceFlags(0)


@dataclass(frozen=True, slots=True)
class Rumble:
    device: int = 0
    strong: float = 0.0
    weak: float = 0.0
    ms: int = 0


@dataclass(frozen=True, slots=True)
class Light:
    device: int = 0
    player: int = 0
    colour: int = 0


@dataclass(frozen=True, slots=True)
class ForceChange:
    device: int = 0
    slot: int = 0
    force: Force = Force()


@dataclass(frozen=True, slots=True)
class HostChoice:
    source: Source = Source(0)
    text: str = ""
