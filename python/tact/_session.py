"""The lifetime of a connection, on which its frames, contexts and rebindings depend."""
import errno
import os
import threading
from typing import Any

from . import _native
from ._calls import Handle, address_of
from ._library import ffi, function
from .errors import ClosedError


def _own(pointer: Any, rebindings: set[Any], pipe: list[int]) -> Any:
    # Found now, since the end may come when the interpreter has emptied its modules.
    end, disconnect, close = function("tact_rebind_end"), function("tact_disconnect"), os.close

    def destroy(pointer: Any) -> None:
        while rebindings:
            end(rebindings.pop())
        disconnect(pointer)
        for fd in pipe:
            close(fd)

    return ffi.gc(pointer, destroy)


class Session(_native.Session, Handle):
    def __init__(self, pointer: Any) -> None:
        self._lock = _native.Lock(threading.RLock())
        self._locks = (self._lock,)
        self._origin = object()
        self._pid = os.getpid()
        self._rebindings: set[Any] = set()
        pipe: list[int] = []
        # A call that is under way keeps the owner, so even a signal handler may close this.
        self._owner = _own(pointer, self._rebindings, pipe)
        # It wakes whoever waits for input at a close. Making it can fail, so the owner comes first.
        pipe += os.pipe()
        self._closed_fd, self._closing_fd = pipe
        self._pointer, self._address = pointer, address_of(pointer)

    def _borrow(self, kept: list[Any]) -> Any:
        kept.append(self._owner)
        if kept[-1] is None:
            raise ClosedError(errno.EBADF, "the connection is closed")
        return self._pointer

    @property
    def closed(self) -> bool:
        return self._owner is None

    def close(self) -> None:
        """Ends the connection, with its contexts, leases and virtual devices."""
        with self._locks[0]:
            owner, self._owner = self._owner, None
            # A forked child shares the pipe, and its parent's connection stays open.
            if owner is not None and os.getpid() == self._pid:
                os.write(self._closing_fd, b"\0")
