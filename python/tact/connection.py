from __future__ import annotations

import dataclasses
import os
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from . import _waiting
from ._calls import call, create, listed, optional, query, struct, to_text
from ._library import ffi, new
from ._session import Session
from .contexts import Context
from .errors import ClosedError, Error
from .frames import Frame
from .leases import Lease
from .maps import Map
from .names import control
from .values import (BINDING_SIZE, Channel, ConnectFlags, ContextFlags, Device, DeviceFlags,
                     DeviceKind, Force, HoldFlags, IdleFlags, LeaseMode, ListenFlags, PlayFlags,
                     Rect, ReserveFlags, Status, VirtualFlags)
from .virtual import VirtualDevice

Self = TypeVar("Self", bound="Connection")


def connect(name: str, *, seat: bool = True, control: bool = False) -> Connection:
    """Connects to tactd, which need not be running yet. A launcher needs `control`."""
    flags = (0 if seat else ConnectFlags.NO_SEAT) | (ConnectFlags.CONTROL if control else 0)
    return Connection(create("tact_connect", name, flags))


class Connection(Session):
    """What connect() returns. Each method is the C call of the same name."""

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    # Frames

    def wait(self, timeout: float | None = None) -> bool:
        """Sleeps until update() has something new. Returns False after `timeout` seconds."""
        return _waiting.wait(self, timeout)

    async def wait_async(self, timeout: float | None = None) -> bool:
        return await _waiting.wait_async(self, timeout)

    def __iter__(self) -> Iterator[Frame]:
        """Yields a frame at once, and then whenever there is something new, until it is closed."""
        yield self.update()
        with suppress(ClosedError):
            while True:
                self.wait()
                yield self.update()

    async def __aiter__(self) -> AsyncIterator[Frame]:
        yield self.update()
        with suppress(ClosedError):
            while True:
                await self.wait_async()
                yield self.update()

    def fileno(self) -> int:
        return query("tact_fd", self)

    def prepare_wait(self) -> bool:
        return query("tact_prepare_wait", self)

    def sync(self, timeout: float = 5) -> None:
        call("tact_sync", self, int(timeout * 1000))

    @property
    def status(self) -> Status:
        return Status(query("tact_status", self))

    @property
    def status_text(self) -> str:
        return query("tact_status_text", self)

    @property
    def client_id(self) -> int:
        return query("tact_client_id", self)

    def warnings(self) -> list[str]:
        """Takes all that are waiting."""
        return list(iter(lambda: query("tact_next_warning", self), None))

    # Contexts and leases

    def attach(self, map: Map, *, player: int = 0, priority: int = 0,
               flags: ContextFlags = ContextFlags(0)) -> Context:
        options = struct("tact_context_options", flags=flags, player=player, priority=priority)
        context = Context(self, create("tact_attach", self, map, options), map)
        try:
            context.check()
        except Error:
            context.detach()
            raise
        return context

    def _lease(self, name: str, *arguments: object) -> Lease:
        return Lease(self, create(name, self, *arguments))

    def capture(self, channels: Channel) -> Lease:
        return self._lease("tact_capture", channels)

    def lease_keyboard(self, target: int = 1, mode: LeaseMode = LeaseMode.EXCLUSIVE) -> Lease:
        return self._lease("tact_lease_keyboard", target, mode)

    def begin_editing(self, target: int = 1, *, player: int = 0) -> Lease:
        if player:
            return self._lease("tact_begin_player_editing", player, target)
        return self._lease("tact_begin_editing", target)

    def listen(self, *, player: int = 0, flags: ListenFlags = ListenFlags(0), timeout_ms: int = 0,
               cancel: str | int | None = None) -> Lease:
        return self._lease("tact_listen_with", struct(
            "tact_listen_options", flags=flags, player=player, timeout_ms=timeout_ms,
            cancel=control(cancel) if cancel else 0))

    def label(self, binding: str) -> str:
        buffer = new("char[]", 4 * BINDING_SIZE)
        call("tact_label", self, binding, buffer, len(buffer))
        return to_text(buffer)

    # The seat, and launchers

    def request_seat(self, *, vt: int = 0, timeout_ms: int = 0) -> None:
        call("tact_request_seat", self, struct("tact_seat_options", vt=vt, timeout_ms=timeout_ms))

    def release_seat(self) -> None:
        query("tact_release_seat", self)

    def watch_idle(self, after_ms: int, flags: IdleFlags = IdleFlags(0)) -> None:
        call("tact_watch_idle", self, after_ms, flags)

    def pin_seat(self, pinned: bool = True) -> None:
        call("tact_pin_seat", self, pinned)

    def hand_seat_to_pid(self, pid: int) -> None:
        call("tact_hand_seat_to_pid", self, pid)

    def hand_seat_to_client(self, client: int) -> None:
        call("tact_hand_seat_to_client", self, client)

    def reserve(self, chord: str, *, hold_ms: int = 0, player: int = 0,
                flags: ReserveFlags = ReserveFlags(0)) -> Lease:
        options = struct("tact_reserve_options", flags=flags, hold_ms=hold_ms, player=player)
        return self._lease("tact_reserve_with", chord, options)

    # The pointer

    def set_viewport(self, width: int, height: int) -> None:
        call("tact_set_viewport", self, width, height)

    def warp_pointer(self, x: float, y: float, *, player: int = 0) -> None:
        if player:
            call("tact_warp_player_pointer", self, player, x, y)
        else:
            call("tact_warp_pointer", self, x, y)

    def set_blockers(self, rects: Iterable[Rect]) -> None:
        array = new("struct tact_rect[]", [dataclasses.astuple(rect) for rect in rects])
        call("tact_set_blockers", self, array, len(array))

    def set_host_hold(self, holds: HoldFlags) -> None:
        call("tact_set_host_hold", self, holds)

    # Ticks

    def set_tick_rate(self, numerator: int, denominator: int = 1) -> None:
        call("tact_set_tick_rate", self, numerator, denominator)

    def set_paused(self, paused: bool) -> None:
        query("tact_set_paused", self, paused)

    def set_backlog_limit(self, limit_ms: int) -> None:
        query("tact_set_backlog_limit", self, limit_ms)

    @property
    def tick_start_us(self) -> int:
        return query("tact_tick_start_us", self)

    # Recordings

    def start_recording(self, path: str | os.PathLike[str]) -> None:
        call("tact_start_recording", self, os.fspath(path))

    def stop_recording(self) -> None:
        call("tact_stop_recording", self)

    def play_recording(self, path: str | os.PathLike[str],
                       flags: PlayFlags = PlayFlags(0)) -> None:
        call("tact_play_recording", self, os.fspath(path), flags)

    # Devices

    def devices(self) -> list[Device]:
        return listed("tact_device", self)

    def device_by_id(self, id: int) -> Device | None:
        return query("tact_device_by_id", self, id)

    def assign_device(self, device: int, player: int) -> None:
        call("tact_assign_device", self, device, player)

    def claim_device(self, device: int, player: int) -> None:
        call("tact_claim_device", self, device, player)

    def clear_claims(self) -> None:
        query("tact_clear_claims", self)

    def rumble_device(self, device: int, strong: float, weak: float, ms: int) -> None:
        call("tact_rumble_device", self, device, strong, weak, ms)

    def rumble_player(self, player: int, strong: float, weak: float, ms: int) -> None:
        call("tact_rumble_player", self, player, strong, weak, ms)

    def set_light(self, player: int, colour: int) -> None:
        call("tact_set_light", self, player, colour)

    def play_force(self, device: int, slot: int, force: Force | None) -> None:
        given = ffi.NULL if force is None else struct("tact_force", **dataclasses.asdict(force))
        call("tact_play_force", self, device, slot, given)

    def set_autocentre(self, device: int, strength: float) -> None:
        call("tact_set_autocentre", self, device, strength)

    def virtual_add(self, kind: DeviceKind, *, name: str | None = None, port: str | None = None,
                    serial: str | None = None, player: int = 0, vendor: int = 0, product: int = 0,
                    flags: VirtualFlags = VirtualFlags(0),
                    device_flags: DeviceFlags = DeviceFlags(0), forces: int = 0) -> VirtualDevice:
        texts = {"name": optional(name), "port": optional(port), "serial": optional(serial)}
        options = struct("tact_virtual_options", **texts, player=player, vendor=vendor,
                         product=product, flags=flags, device_flags=device_flags, forces=forces)
        return VirtualDevice(self, call("tact_virtual_add", self, kind, options))
