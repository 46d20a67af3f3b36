from __future__ import annotations

from typing import Any

from . import _native
from ._calls import Handle, query
from ._library import new
from ._session import Session


class Lease(_native.Lease, Handle):
    """A capture, a keyboard focus, a listener or a reservation. It lasts until it is released."""

    _locks = ()

    def __init__(self, session: Session, id: int) -> None:
        self.id = id
        self._session, self._origin = session, session._origin
        self._pointer = new("tact_lease *", [id])[0]

    def release(self) -> None:
        if not self._session.closed:
            query("tact_release", self._session, self)

    def __enter__(self) -> Lease:
        return self

    def __exit__(self, *_: Any) -> None:
        self.release()
