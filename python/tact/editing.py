from typing import Any

from ._calls import Handle, borrowing, query, struct, to_text
from ._library import function, new
from .frames import Frame
from .leases import Lease
from .values import EditResult


class Field(Handle):
    """A line of text with a cursor. Its capacity counts characters."""

    def __init__(self, text: str = "", capacity: int = 256) -> None:
        self._characters = new("uint32_t[]", capacity)
        self._pointer = struct("tact_field", text=self._characters, capacity=len(self._characters))
        self.insert(text)

    def edit(self, frame: Frame, lease: Lease) -> EditResult:
        """Applies what was typed under a lease. It stops after Enter or Escape."""
        return EditResult(query("tact_edit", frame, lease, self))

    def insert(self, text: str) -> EditResult:
        return EditResult(query("tact_field_insert", self, text))

    def erase(self, count: int = 1) -> EditResult:
        return EditResult(query("tact_field_erase", self, count))

    @property
    def text(self) -> str:
        def read(field: Any) -> str:
            buffer = new("char[]", 4 * field.length + 1)
            function("tact_to_utf8")(field.text, field.length, buffer, len(buffer))
            return to_text(buffer)

        return borrowing(read, self)

    @property
    def cursor(self) -> int:
        return self._pointer.cursor

    @cursor.setter
    def cursor(self, place: int) -> None:
        with self._locks[0]:
            self._pointer.cursor = max(0, min(place, self._pointer.length))
