from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ._calls import call, floats
from ._library import ffi
from ._session import Session
from .names import control
from .values import Phase


class VirtualDevice:
    """A device that this program feeds. A control is a name, such as "KEY_A", or a number."""

    def __init__(self, session: Session, handle: int) -> None:
        self.handle = handle
        self._session = session
        self._removed = False

    def remove(self) -> None:
        """Unplugs it, which cancels whatever it holds."""
        if not self._removed and not self._session.closed:
            self._removed = True
            self._send("tact_virtual_remove")

    def __enter__(self) -> VirtualDevice:
        return self

    def __exit__(self, *_: Any) -> None:
        self.remove()

    def _send(self, name: str, *arguments: object) -> None:
        call(name, self._session, self.handle, *arguments)

    def set(self, name: str | int, value: float) -> None:
        """Sets a key or an axis, or moves a relative control by a delta."""
        self._send("tact_virtual_control", control(name), value)

    def press(self, name: str | int) -> None:
        self.set(name, 1)

    def release(self, name: str | int) -> None:
        self.set(name, 0)

    def tap(self, *names: str | int) -> None:
        """Presses the controls in order, and lets go of them in reverse."""
        controls = [control(name) for name in names]
        for number in controls:
            self.press(number)
        for number in reversed(controls):
            self.release(number)

    def text(self, text: str) -> None:
        self._send("tact_virtual_text", text)

    def motion(self, dx: float, dy: float) -> None:
        self._send("tact_virtual_motion", dx, dy)

    def scroll(self, wheel: float, hwheel: float = 0) -> None:
        self._send("tact_virtual_scroll", wheel, hwheel)

    def position(self, x: float, y: float) -> None:
        self._send("tact_virtual_position", x, y)

    def move_pointer(self, x: float, y: float, dx: float, dy: float) -> None:
        """A position and counts at once, on a local connection."""
        self._send("tact_local_move_pointer", x, y, dx, dy)

    def touch(self, finger: int, phase: Phase, x: float, y: float) -> None:
        self._send("tact_virtual_touch", finger, phase, x, y)

    def finger(self, finger: int, phase: Phase, x: float, y: float) -> None:
        """A finger on a pad's touchpad."""
        self._send("tact_virtual_finger", finger, phase, x, y)

    def sensors(self, interval_us: int, gyro: Sequence[float] | None = None,
                accelerometer: Sequence[float] | None = None) -> None:
        samples = [ffi.NULL if axes is None else floats(axes, 3) for axes in (gyro, accelerometer)]
        self._send("tact_virtual_sensors", *samples, interval_us)

    def battery(self, percent: int, charging: bool = False) -> None:
        self._send("tact_virtual_battery", percent, charging)
