"""One program for a pygame window and for tactd, as tact-sdl is for C."""
from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import pygame
from pygame._sdl2 import controller

from ._calls import create, optional, struct, to_python
from .connection import Connection
from .errors import Error
from .frames import Frame
from .leases import Lease
from .local import LocalConnection
from .names import control
from .values import Channel, Control, DeviceKind, HostFlags, Phase, Source, VirtualFlags
from .virtual import VirtualDevice

Event = Any

# Where SDL's name for a key is not the kernel's, once its underscores are gone.
KEY_NAMES = {
    "RETURN": "ENTER", "ESCAPE": "ESC", "EQUALS": "EQUAL", "PERIOD": "DOT",
    "LEFTBRACKET": "LEFTBRACE", "RIGHTBRACKET": "RIGHTBRACE", "NONUSHASH": "BACKSLASH",
    "NONUSBACKSLASH": "102ND", "NUMLOCKCLEAR": "NUMLOCK", "PRINTSCREEN": "SYSRQ",
    "LCTRL": "LEFTCTRL", "LSHIFT": "LEFTSHIFT", "LALT": "LEFTALT", "LGUI": "LEFTMETA",
    "RCTRL": "RIGHTCTRL", "RSHIFT": "RIGHTSHIFT", "RALT": "RIGHTALT", "RGUI": "RIGHTMETA",
    "MODE": "RIGHTALT", "KPDIVIDE": "KPSLASH", "KPMULTIPLY": "KPASTERISK", "KPPERIOD": "KPDOT",
    "KPEQUALS": "KPEQUAL", "INTERNATIONAL1": "RO", "INTERNATIONAL3": "YEN",
}
# pygame counts the wheel as buttons 4 and 5.
MOUSE_BUTTONS = {1: "BTN_LEFT", 2: "BTN_MIDDLE", 3: "BTN_RIGHT", 6: "BTN_SIDE", 7: "BTN_EXTRA"}
PAD_BUTTONS = [Control["PAD_" + name] for name in """
    SOUTH EAST WEST NORTH BACK GUIDE START LEFT_STICK RIGHT_STICK LEFT_SHOULDER RIGHT_SHOULDER
    DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT""".split()]
PHASES = {pygame.FINGERDOWN: Phase.PRESS, pygame.FINGERMOTION: Phase.MOVE,
          pygame.FINGERUP: Phase.RELEASE}
# Right Alt is left out, since SDL reports AltGr as that.
SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_LALT | pygame.KMOD_GUI


@cache
def _keys() -> dict[int, int]:
    keys = {101: control("KEY_COMPOSE")}  # pygame has no name for it
    for name, scancode in vars(pygame).items():
        if name.startswith("KSCAN_"):
            word = name.removeprefix("KSCAN_").replace("_", "")
            with suppress(Error):
                keys.setdefault(scancode, control("KEY_" + KEY_NAMES.get(word, word)))
    return keys


class _Pad:
    """One of SDL's joysticks: a pad if SDL knows its layout, and otherwise raw codes."""

    def __init__(self, input: Connection, index: int) -> None:
        self.joystick = pygame.joystick.Joystick(index)
        self.controller = controller.Controller(index) if controller.is_controller(index) else None
        guid = bytes.fromhex(self.joystick.get_guid())
        self.device = input.virtual_add(
            DeviceKind.PAD if self.controller else DeviceKind.JOYSTICK,
            name=self.joystick.get_name(), vendor=int.from_bytes(guid[4:6], "little"),
            product=int.from_bytes(guid[8:10], "little"))
        self._set = partial(input._set_control, self.device.handle)

    def take(self, event: Event) -> None:
        kind, set = event.type, self._set
        if kind == pygame.CONTROLLERAXISMOTION:
            set(Control.PAD_LEFT_X + event.axis, max(event.value / 32767, -1))
        elif kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            if event.button < len(PAD_BUTTONS):
                set(PAD_BUTTONS[event.button], kind == pygame.CONTROLLERBUTTONDOWN)
        elif self.controller:
            return
        elif kind == pygame.JOYAXISMOTION:
            if event.axis < 16:
                set(control("ABS_X") + event.axis, max(min(event.value, 1), -1))
        elif kind == pygame.JOYHATMOTION:
            if event.hat < 4:
                set(control(f"ABS_HAT{event.hat}X"), event.value[0])
                set(control(f"ABS_HAT{event.hat}Y"), -event.value[1])
        elif event.button < 56:
            first = control("BTN_TRIGGER" if event.button < 16 else "BTN_TRIGGER_HAPPY1")
            set(first + event.button - 16 * (event.button >= 16), kind == pygame.JOYBUTTONDOWN)


class _WindowConnection(LocalConnection):
    """Starts SDL's text input with a capture. At the next update a key could have gone by."""

    follow_text: Callable[[bool], None] | None = None

    def _lease(self, name: str, *arguments: object) -> Lease:
        lease = super()._lease(name, *arguments)
        if self.follow_text and threading.current_thread() is threading.main_thread():
            self.follow_text(Channel.TEXT in self.captures)
        return lease


class _TextInput:
    def __init__(self) -> None:
        self.is_on = False
        pygame.key.stop_text_input()  # an input method would take the game's keys

    def follow(self, wanted: bool) -> None:
        if wanted != self.is_on:
            self.is_on = wanted
            (pygame.key.start_text_input if wanted else pygame.key.stop_text_input)()


class Host:
    """Opens a game's input, after pygame.display.set_mode(). `input` is its connection.

    The source is chosen as by tact_local_open(), with $TACT_PYGAME_SOURCE.
    """

    def __init__(self, name: str, *, source: Source = Source.AUTO, layout: str | None = None,
                 variant: str | None = None, own_viewport: bool = False) -> None:
        on_desktop = pygame.display.get_driver() in ("x11", "wayland")
        texts = {"layout": optional(layout), "variant": optional(variant)}
        options = struct("tact_host_options", **texts, source=source,
                         flags=HostFlags.ON_DESKTOP if on_desktop else HostFlags.ON_CONSOLE)
        choice = struct("tact_host_choice")
        self._local = _WindowConnection.__new__(_WindowConnection)
        Connection.__init__(self._local, create("tact_local_open", name, "pygame", options, choice))
        self.input: Connection = self._local
        self.source: Source = to_python(choice).source
        self.source_text: str = to_python(choice).text
        self._own_viewport, self._size = own_viewport, (0, 0)
        self._is_grabbed = self._in_shortcut = self._owns_controllers = False
        self._releases: list[int] = []
        self._pads: dict[int, _Pad] = {}
        self._panel: VirtualDevice | None = None
        self._feeds = self.source == Source.WINDOW
        if self._feeds:
            self._start_feeding()
        self._follow_window()

    def _start_feeding(self) -> None:
        self._keyboard = self.input.virtual_add(DeviceKind.KEYBOARD, name="pygame keyboard",
                                                flags=VirtualFlags.OWN_TEXT)
        self._mouse = self.input.virtual_add(DeviceKind.MOUSE, name="pygame mouse")
        self._handlers: dict[int, Callable[[Event], None]] = {
            pygame.KEYDOWN: self._take_key, pygame.KEYUP: self._take_key,
            pygame.TEXTINPUT: self._take_text, pygame.MOUSEWHEEL: self._take_wheel,
            pygame.MOUSEBUTTONDOWN: self._take_button, pygame.MOUSEBUTTONUP: self._take_button,
            pygame.WINDOWFOCUSLOST: lambda _: self.input.release_seat(),
            pygame.WINDOWFOCUSGAINED: lambda _: self.input.request_seat(),
            pygame.JOYDEVICEADDED: lambda event: self._plug(event.device_index),
            pygame.JOYDEVICEREMOVED: self._unplug,
            **dict.fromkeys(PHASES, self._take_finger),
            **dict.fromkeys((pygame.CONTROLLERAXISMOTION, pygame.CONTROLLERBUTTONDOWN,
                             pygame.CONTROLLERBUTTONUP, pygame.JOYAXISMOTION, pygame.JOYHATMOTION,
                             pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP), self._take_pad),
        }
        self._local.follow_text = _TextInput().follow
        pygame.joystick.init()
        self._owns_controllers = not controller.get_init()
        controller.init()
        for index in range(pygame.joystick.get_count()):
            self._plug(index)

    def close(self) -> None:
        self.input.close()
        self._pads.clear()
        # pygame.quit() can leave them half started, and a later host would then hear no pad.
        if self._owns_controllers:
            self._owns_controllers = False
            controller.quit()

    def __enter__(self) -> Host:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def update(self, events: Iterable[Event]) -> Frame:
        """Takes all that pygame.event.get() returned, and returns the frame."""
        self._follow_window()
        if self._feeds:
            self._feed(events)
            self._play_rumble()
        return self.input.update()

    def _follow_window(self) -> None:
        surface = pygame.display.get_surface()
        if not surface:
            return
        if surface.get_size() != self._size:
            self._size = surface.get_size()
            if not self._own_viewport:
                self.input.set_viewport(*self._size)
        was_grabbed = pygame.event.get_grab() and not pygame.mouse.get_visible()
        self._is_grabbed, wants_text, warp = self.input._follow_window(was_grabbed, self._feeds)
        if self._is_grabbed != was_grabbed:
            pygame.event.set_grab(self._is_grabbed)
            pygame.mouse.set_visible(not self._is_grabbed)
        if self._local.follow_text:
            self._local.follow_text(wants_text)
        if warp and not self._is_grabbed:
            pygame.mouse.set_pos(round(warp.x * self._size[0]), round(warp.y * self._size[1]))

    def _play_rumble(self) -> None:
        while self._pads and (rumble := self._local.next_rumble()):
            for pad in self._pads.values():
                if pad.device.handle == rumble.device:
                    pad.joystick.rumble(rumble.strong, rumble.weak, rumble.ms)

    def _feed(self, events: Iterable[Event]) -> None:
        place, dx, dy, motion = None, 0, 0, pygame.MOUSEMOTION
        for event in events:
            if event.type == motion:
                # SDL makes up a mouse from a finger, which tact moves the pointer for itself.
                fields = event.__dict__
                if not fields.get("touch"):
                    place, (x, y) = fields["pos"], fields["rel"]
                    dx += x
                    dy += y
            elif handler := self._handlers.get(event.type):
                if place:
                    self._move(place, dx, dy)
                    place, dx, dy = None, 0, 0
                # SDL lets go of the keys just before it says that the focus is lost.
                if event.type not in (pygame.KEYUP, pygame.WINDOWFOCUSLOST):
                    self._send_releases()
                handler(event)
        self._send_releases()
        if place:
            self._move(place, dx, dy)

    def _send_releases(self) -> None:
        for key in self._releases:
            self.input._set_control(self._keyboard.handle, key, 0)
        self._releases.clear()

    def _zoom(self, window: tuple[int, int]) -> float:
        """What SDL has divided the mouse's counts by, under pygame.SCALED."""
        fit = min(window[0] / self._size[0], window[1] / self._size[1])
        is_full = pygame.display.get_surface().get_flags() & pygame.FULLSCREEN
        return fit if is_full else max(fit // 1, 1)

    def _move(self, place: tuple[int, int], dx: float, dy: float) -> None:
        if self._size[0] and (window := pygame.display.get_window_size()) != self._size:
            zoom = self._zoom(window)
            dx, dy = dx * zoom, dy * zoom
        if self._is_grabbed or not self._size[0]:
            self.input._move_cursor(self._mouse.handle, dx, dy)
        else:
            self.input._move_cursor(self._mouse.handle, dx, dy, place[0] / self._size[0],
                                    place[1] / self._size[1])

    def _take_key(self, event: Event) -> None:
        self._in_shortcut = bool(getattr(event, "mod", 0) & SHORTCUT)
        key = _keys().get(getattr(event, "scancode", 0))
        if key and event.type == pygame.KEYDOWN:
            self.input._set_control(self._keyboard.handle, key, 1)
        elif key:
            self._releases.append(key)

    def _take_text(self, event: Event) -> None:
        if not self._in_shortcut:
            with suppress(Error):  # control characters are no text
                self._keyboard.text(event.text)

    def _take_button(self, event: Event) -> None:
        if event.button in MOUSE_BUTTONS and not getattr(event, "touch", False):
            self.input._set_control(self._mouse.handle, control(MOUSE_BUTTONS[event.button]),
                                    event.type == pygame.MOUSEBUTTONDOWN)

    def _take_wheel(self, event: Event) -> None:
        self._mouse.scroll(getattr(event, "precise_y", event.y),
                           getattr(event, "precise_x", event.x))

    def _take_finger(self, event: Event) -> None:
        if event.touch_id != -1:  # which is SDL's imitation from the mouse
            self._panel = self._panel or self.input.virtual_add(DeviceKind.TOUCHSCREEN,
                                                                name="pygame touchscreen")
            self._panel.touch(hash((event.touch_id, event.finger_id)) % 2 ** 32,
                              PHASES[event.type], event.x, event.y)

    def _plug(self, index: int) -> None:
        with suppress(pygame.error):  # it has gone again
            id = pygame.joystick.Joystick(index).get_instance_id()
            if id not in self._pads:
                self._pads[id] = _Pad(self.input, index)

    def _unplug(self, event: Event) -> None:
        if pad := self._pads.pop(event.instance_id, None):
            pad.device.remove()

    def _take_pad(self, event: Event) -> None:
        if pad := self._pads.get(event.instance_id):
            pad.take(event)
