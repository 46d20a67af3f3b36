from __future__ import annotations

from typing import Any

from . import _native
from ._calls import PLAIN_DATA_LOCK, Handle, borrowing, call, listed, own, query, to_text
from ._library import ffi, function, new
from .contexts import Context, or_whole_game
from .leases import Lease
from .values import (BINDING_SIZE, MAX_SCAN, Contact, DeviceKind, Finger, Firing, ListenState,
                     PlayerFlags, RecordType)


@_native.adopt_methods
class Frame(_native.Frame, Handle):
    """All the input since the update before. It ends with the next update, unless retained.

    What its methods return are copies, which can be kept. Where a context is optional, none stands
    for the game as a whole.
    """

    __slots__ = ("__weakref__",)

    @property
    def _locks(self) -> tuple[_native.Lock, ...]:  # type: ignore[override]
        return (self._session._lock if self._session else PLAIN_DATA_LOCK,)

    def _borrow(self, kept: list[Any]) -> Any:
        if self._session:
            self._session._borrow(kept)
        self._check()
        return ffi.cast("struct tact_frame *", self._address)

    def retain(self) -> Frame:
        """A copy that outlives updates and the connection."""
        copy = Frame()
        own(copy, query("tact_frame_retain", self), "tact_frame_release")
        copy._origin = self._origin
        return copy

    def contacts(self) -> list[Contact]:
        return listed("tact_contact", self)

    def touchpad_fingers(self, context: Context | None = None) -> list[Finger]:
        return listed("tact_touchpad_finger", self, or_whole_game(context))

    def scans(self) -> list[str]:
        """The text of each barcode, while Channel.SCANS is captured."""
        def read(frame: Any) -> list[str]:
            buffer, record, scans = new("char[]", MAX_SCAN + 1), ffi.NULL, []
            while record := function("tact_next_record")(frame, record):
                if record.type == RecordType.SCAN:
                    length = call("tact_scan_text", frame, record, buffer, len(buffer))
                    scans.append(ffi.unpack(buffer, length).decode(errors="replace"))
            return scans

        return borrowing(read, self)

    def has_keyboard(self, lease: Lease) -> bool:
        return query("tact_has_keyboard", self, lease)

    def last_used(self, context: Context | None = None) -> DeviceKind:
        if context is None:
            return DeviceKind(query("tact_last_used", self))
        return DeviceKind(query("tact_context_last_used", self, context))

    def last_device(self, context: Context | None = None) -> int:
        return query("tact_context_last_device", self, or_whole_game(context))

    def player_state(self, player: int) -> PlayerFlags:
        return PlayerFlags(query("tact_player_state", self, player))

    def heard(self, listener: Lease) -> tuple[ListenState, str]:
        """A listener's state, and the binding once it has heard one."""
        binding = new("char[]", BINDING_SIZE)
        return ListenState(query("tact_heard", self, listener, binding)), to_text(binding)

    def firings(self) -> list[Firing]:
        return listed("tact_reserved_firing", self)

    def reserved_gap(self) -> tuple[int, int] | None:
        """The two times between which a reserved press may have been missed."""
        times = new("uint64_t[2]")
        return (times[0], times[1]) if query("tact_reserved_gap", self, times, times + 1) else None
