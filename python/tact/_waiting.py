"""Sleeps on a connection's descriptor without its lock, so that another thread can close it."""
import asyncio
import os
import select
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ._calls import borrowing, query
from ._session import Session


@contextmanager
def _descriptors(session: Session) -> Iterator[list[int]]:
    """Copies, which stay valid after a close. A local connection has none."""
    def duplicate(pointer: object) -> list[int]:
        fd = query("tact_fd", pointer)
        return [os.dup(fd), os.dup(session._closed_fd)] if fd >= 0 else []

    copies = borrowing(duplicate, session)
    try:
        yield copies
    finally:
        for copy in copies:
            os.close(copy)


def _sleeps(session: Session, timeout: float | None) -> Iterator[float | None]:
    """Yields how long to sleep, for as long as there is nothing new."""
    deadline = time.monotonic() + (timeout or 0)
    while query("tact_prepare_wait", session):
        yield None if timeout is None else max(deadline - time.monotonic(), 0)


def wait(session: Session, timeout: float | None) -> bool:
    with _descriptors(session) as descriptors:
        if not descriptors:
            return query("tact_wait", session, -1 if timeout is None else int(timeout > 0)) == 1
        poller = select.poll()
        for fd in descriptors:
            poller.register(fd, select.POLLIN)
        for seconds in _sleeps(session, timeout):
            if not poller.poll(None if seconds is None else seconds * 1000):
                return False
    return True


async def wait_async(session: Session, timeout: float | None) -> bool:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    # Other tasks get a turn even if input never pauses.
    await asyncio.sleep(0)
    with _descriptors(session) as descriptors:
        if not descriptors:
            return wait(session, timeout)
        try:
            for fd in descriptors:
                loop.add_reader(fd, readable.set)
            for seconds in _sleeps(session, timeout):
                readable.clear()
                await asyncio.wait_for(readable.wait(), seconds)
        except asyncio.TimeoutError:
            return False
        finally:
            for fd in descriptors:
                loop.remove_reader(fd)
    return True
