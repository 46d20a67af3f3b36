from __future__ import annotations

import errno
from typing import Any

from ._calls import PLAIN_DATA_LOCK, Handle, create, failure, query, struct
from .contexts import Context
from .errors import ClosedError
from .frames import Frame
from .maps import Map
from .names import control
from .values import RebindAnswer, RebindFlags, RebindState


class Rebinding(Handle):
    """Listens for a player's new control for an action, and puts it in the map and the context."""

    def __init__(self, context: Context, map: Map, action: str, *,
                 flags: RebindFlags = RebindFlags(0), timeout_ms: int = 0,
                 cancel: str | int | None = None, binding: int = 0) -> None:
        options = struct("tact_rebind_options", flags=flags, timeout_ms=timeout_ms,
                         cancel=control(cancel) if cancel else 0, binding=binding)
        self._context, self._map, self._session = context, map, context._session
        self._origin = context._origin
        self._locks = (*self._session._locks, PLAIN_DATA_LOCK)
        with self._locks[0]:
            self._pointer = create(
                "tact_rebind_begin", self._session, context, map, action, options)
            self._session._rebindings.add(self._pointer)

    def _borrow(self, kept: list[Any]) -> Any:
        self._session._borrow(kept)
        if self._pointer is None:
            raise ClosedError(errno.EBADF, "the rebinding is closed")
        return self._pointer

    def close(self) -> None:
        with self._locks[0]:
            if self._pointer is not None and not self._session.closed:
                pointer, self._pointer = self._pointer, None
                self._session._rebindings.remove(pointer)
                query("tact_rebind_end", pointer)

    def __enter__(self) -> Rebinding:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _settle(self, state: int) -> RebindState:
        if state == RebindState.FAILED:
            raise failure()
        if state == RebindState.DONE:
            self._context._keep(self._map)
        return RebindState(state)

    def update(self, frame: Frame) -> RebindState:
        return self._settle(query("tact_rebind_update", self, frame))

    def resolve(self, answer: RebindAnswer) -> RebindState:
        return self._settle(query("tact_rebind_resolve", self, answer))

    @property
    def binding(self) -> str:
        return query("tact_rebind_binding", self)

    @property
    def conflict(self) -> str | None:
        return query("tact_rebind_conflict", self)

    @property
    def conflict_context(self) -> int:
        """The id of the context that has the conflicting action."""
        return query("tact_rebind_conflict_context", self)
