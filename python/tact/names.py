"""The calls that need neither a map nor a connection."""
import errno
import json
from functools import lru_cache
from typing import Any

from ._calls import call, query, to_text
from ._library import libc_free, new
from .errors import Error
from .values import DeviceKind


def version() -> str:
    """The version of the C library."""
    return query("tact_version")


@lru_cache(maxsize=1024, typed=True)
def control(name: str | int) -> int:
    """The number of a control such as "KEY_SPACE". A number is returned as it is."""
    number = query("tact_control_from_name", name) if isinstance(name, str) else name
    if not number:
        raise Error(errno.EINVAL, f'there is no control "{name}"')
    return number


def control_name(number: int) -> str | None:
    return query("tact_control_name", number)


def device_kind_name(kind: DeviceKind) -> str:
    return query("tact_device_kind_name", kind)


def daemon_status() -> dict[str, Any]:
    """The daemon's clients, devices and settings, as `tactctl status --json` prints them."""
    text = new("char **")
    call("tact_daemon_status", text)
    try:
        return json.loads(to_text(text[0]))
    finally:
        libc_free()(text[0])
