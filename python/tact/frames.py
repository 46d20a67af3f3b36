from __future__ import annotations

import errno
from typing import Any

from ._calls import (Handle, borrowing, call, chained, filled, listed, optional, own, query,
                     struct, to_python, to_text)
from ._library import ffi, function, new
from ._session import Session
from .contexts import Context, or_whole_game
from .errors import StaleFrameError
from .leases import Lease
from .names import control
from .values import (BINDING_SIZE, MAX_SCAN, ActionState, Contact, DeviceKind, Edge, Finger,
                     Firing, FrameInfo, ListenState, PlayerFlags, Pointer, Record, RecordType,
                     Vector)


def utf32_to_text(characters: Any, length: int) -> str:
    buffer = new("char[]", 4 * length + 1)
    function("tact_to_utf8")(characters, length, buffer, len(buffer))
    return to_text(buffer)


class Frame(Handle):
    """All the input since the update before. It ends with the next update, unless retained.

    What its methods return are copies, which can be kept. Where a context is optional, none stands
    for the game as a whole.
    """

    def __init__(self, pointer: Any, session: Session | None) -> None:
        self._pointer = pointer
        self._session = session
        if session:
            self._locks, self._origin = session._locks, session._origin
            self._update = session._updates

    def _borrow(self, kept: list[Any]) -> Any:
        if self._session:
            self._session._borrow(kept)
            if self._session._updates != self._update:
                raise StaleFrameError(errno.ESTALE, "this frame ended with the next update; "
                                                    "keep frame.retain() instead")
        return self._pointer

    def retain(self) -> Frame:
        """A copy that outlives updates and the connection."""
        copy = Frame(own(query("tact_frame_retain", self), "tact_frame_release"), None)
        copy._origin = self._origin
        return copy

    @property
    def info(self) -> FrameInfo:
        return query("tact_frame_info", self)

    @property
    def idle(self) -> bool:
        return query("tact_idle", self)

    def held(self, context: Context, action: str) -> bool:
        return query("tact_held", self, context, action)

    def pressed(self, context: Context, action: str) -> bool:
        return query("tact_pressed", self, context, action)

    def released(self, context: Context, action: str) -> bool:
        return query("tact_released", self, context, action)

    def cancelled(self, context: Context, action: str) -> bool:
        return query("tact_cancelled", self, context, action)

    def axis(self, context: Context, action: str) -> float:
        return query("tact_axis", self, context, action)

    def action(self, context: Context, action: str) -> ActionState:
        return query("tact_action", self, context, action)

    def down_us(self, context: Context, action: str) -> int:
        return query("tact_down_us", self, context, action)

    def repeats(self, context: Context, action: str) -> int:
        return query("tact_repeats", self, context, action)

    def hold_progress(self, context: Context, action: str) -> float:
        return query("tact_hold_progress", self, context, action)

    def pressed_by(self, context: Context, action: str) -> int:
        return query("tact_pressed_by", self, context, action)

    def id_held(self, id: int) -> bool:
        return query("tact_id_held", self, id)

    def id_pressed(self, id: int) -> bool:
        return query("tact_id_pressed", self, id)

    def id_released(self, id: int) -> bool:
        return query("tact_id_released", self, id)

    def id_cancelled(self, id: int) -> bool:
        return query("tact_id_cancelled", self, id)

    def id_axis(self, id: int) -> float:
        return query("tact_id_axis", self, id)

    def id_action(self, id: int) -> ActionState:
        return filled("tact_id_action", "tact_action_state", self, id)

    def vector(self, context: Context, x_action: str, y_action: str) -> Vector:
        return query("tact_vector", self, context, x_action, y_action)

    def scale_step(self, context: Context, action: str, step: float) -> float:
        return query("tact_scale_step", self, context, action, step)

    def edges(self, context: Context, action: str | None = None) -> list[Edge]:
        def walk(*given: Any) -> list[Edge]:
            edge, edges = struct("tact_edge"), []
            while function("tact_next_edge")(*given, edge):
                edges.append(to_python(edge))
            return edges

        return borrowing(walk, self, context, optional(action))

    def pointer(self, context: Context | None = None) -> Pointer:
        return query("tact_pointer", self, or_whole_game(context))

    def pointer_blocked(self, context: Context | None = None) -> bool:
        if context is None:
            return query("tact_pointer_blocked", self)
        return query("tact_context_pointer_blocked", self, context)

    def contacts(self) -> list[Contact]:
        return listed("tact_contact", self)

    def touchpad_fingers(self, context: Context | None = None) -> list[Finger]:
        return listed("tact_touchpad_finger", self, or_whole_game(context))

    def text(self, context: Context | None = None) -> str:
        def read(*given: Any) -> str:
            length = new("size_t *")
            return utf32_to_text(function("tact_text")(*given, length), length[0])

        return borrowing(read, self, or_whole_game(context))

    def typed(self, key: str | int, context: Context | None = None) -> bool:
        return query("tact_typed", self, or_whole_game(context), control(key))

    def records(self, keyboard: Lease | None = None) -> list[Record]:
        """All of them, or only those that were collected under a keyboard lease."""
        if keyboard is None:
            return chained("tact_next_record", self)
        return chained("tact_next_lease_record", self, keyboard)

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

    def reserved(self, reservation: Lease) -> int:
        """How many times a reserved chord fired."""
        return query("tact_reserved", self, reservation)

    def firings(self) -> list[Firing]:
        return listed("tact_reserved_firing", self)

    def reserved_gap(self) -> tuple[int, int] | None:
        """The two times between which a reserved press may have been missed."""
        times = new("uint64_t[2]")
        return (times[0], times[1]) if query("tact_reserved_gap", self, times, times + 1) else None
