"""Commands, and the queue and the history that hold them."""
from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

from . import _native
from ._calls import Handle, call, floats, own, query, struct
from ._library import ffi, new
from .maps import Map
from .values import PACKET_MAX_COMMANDS, WIDE_MAX_BYTES, ActionState, CommandFlags, Pointer


@_native.adopt_methods
class Command(_native.Command, Handle):
    """One player's input for one tick. It is read with its own map, which may be wide.

    Commands are equal if they have the same input, whatever their ticks.
    """

    __slots__ = ("__weakref__",)

    @property
    def _pointer(self) -> Any:
        if not self._address:
            raise TypeError("this command was never made")
        return ffi.cast("struct tact_wide_command *", self._address)

    @property
    def _first(self) -> Any:
        return self._pointer.parts + 0

    @property
    def map(self) -> Map:
        if self._map._is_private:
            self._map = self._map.copy()
        return self._map

    @map.setter
    def map(self, map: Map) -> None:
        self._map = map

    @staticmethod
    def decode(map: Map, data: bytes | bytearray | memoryview) -> Command:
        command = Command(map)
        with ffi.from_buffer(data) as buffer:
            call("tact_wide_decode", command, buffer, len(buffer))
        return command

    def encode(self) -> bytes:
        buffer = new("char[]", WIDE_MAX_BYTES)
        return ffi.unpack(buffer, call("tact_wide_encode", self, buffer, len(buffer)))

    def copy(self) -> Command:
        copy = Command(self._map)
        copy._pointer[0] = self._pointer[0]
        return copy

    def __copy__(self) -> Command:
        return self.copy()

    def __deepcopy__(self, _: object) -> Command:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Command) and query("tact_wide_equal", self, other)

    def predict(self) -> Command:
        """The next tick's command, if the player changes nothing."""
        prediction = Command(self._map)
        query("tact_wide_predict", self, self._map, prediction)
        return prediction

    def press_time(self, action: str) -> float | None:
        time = query("tact_wide_press_time", self, self._map, action)
        return time if time >= 0 else None

    def set_axis(self, action: str, value: float) -> None:
        """Moves an action as a player would, which counts its press or release."""
        call("tact_wide_set_axis", self, self._map, action, value)

    def set_action(self, action: str, state: ActionState) -> None:
        call("tact_wide_set_action", self, self._map, action,
             struct("tact_action_state", **dataclasses.asdict(state)))

    @property
    def flags(self) -> CommandFlags:
        return CommandFlags(self._first.flags)

    @property
    def view(self) -> Sequence[float]:
        return tuple(self._first.view)

    @view.setter
    def view(self, quaternion: Sequence[float]) -> None:
        self._first.view = list(floats(quaternion, 4))

    @property
    def pointer(self) -> Pointer:
        return self._read_pointer()

    @pointer.setter
    def pointer(self, pointer: Pointer) -> None:
        self._first.pointer = dataclasses.asdict(pointer)


def encode_packet(commands: Sequence[Command]) -> bytes:
    array = new("struct tact_wide_command[]", len(commands))
    for index, command in enumerate(commands):
        array[index] = command._pointer[0]
    buffer = new("char[]", 2 * WIDE_MAX_BYTES * len(commands))
    size = call("tact_packet_encode_wide", array, len(array), buffer, len(buffer))
    return ffi.unpack(buffer, size)


def decode_packet(map: Map, data: bytes | bytearray | memoryview) -> list[Command]:
    array = new("struct tact_wide_command[]", PACKET_MAX_COMMANDS)
    with ffi.from_buffer(data) as buffer:
        count = call("tact_packet_decode_wide", array, len(array), buffer, len(buffer))
    commands = [Command(map) for _ in range(count)]
    for index, command in enumerate(commands):
        command._pointer[0] = array[index]
    return commands


class Queue(_native.Data, Handle):
    """A server's queue of one player's commands."""

    def __init__(self, map: Map, first_tick: int = 0) -> None:
        self._pointer = own(self, query("tact_queue_create", map, first_tick), "tact_queue_destroy")
        self._map = map._private_copy()

    def push(self, command: Command) -> bool:
        """Returns False for a duplicate."""
        return call("tact_queue_push_wide", self, command) == 1

    def resync(self, command: Command) -> bool:
        return call("tact_queue_resync_wide", self, command) == 1

    def pop(self) -> Command:
        command = Command(self._map)
        query("tact_queue_pop_wide", self, command)
        return command

    def set_depth(self, ticks: int) -> None:
        call("tact_queue_set_depth", self, ticks)

    @property
    def ready(self) -> bool:
        return query("tact_queue_ready", self)

    @property
    def depth(self) -> int:
        return query("tact_queue_depth", self)


class History(_native.Data, Handle):
    """One player's commands, real and predicted, for rollback."""

    def __init__(self, map: Map, first_tick: int = 0) -> None:
        self._pointer = own(self, query("tact_history_create", map, first_tick),
                            "tact_history_destroy")
        self._map = map._private_copy()

    def add(self, command: Command) -> bool:
        """Returns False for a duplicate."""
        return call("tact_history_add_wide", self, command) == 1

    def get(self, tick: int) -> Command:
        """The real command, or a prediction with CommandFlags.PREDICTED."""
        command = Command(self._map)
        call("tact_history_get_wide", self, tick, command)
        return command

    def rollback(self) -> int | None:
        """The earliest tick whose prediction has proved wrong since the last call."""
        tick = new("uint64_t *")
        return tick[0] if query("tact_history_rollback", self, tick) else None

    @property
    def first_missing(self) -> int:
        return query("tact_history_first_missing", self)
