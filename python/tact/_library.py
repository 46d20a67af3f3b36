"""Loads libtact when it is first needed, so that importing the package never fails."""
import dataclasses
import errno
import os
import sys
import threading
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import cffi

from . import _native, values
from .errors import Error

ffi: Any = cffi.FFI()

# For all that is not part of a connection. It is taken after a connection's own.
PLAIN_DATA_LOCK = _native.Lock(threading.RLock())

# The last is the type of NULL.
STRING_TYPES = ("char *", "char[]", "void *")


def _candidates() -> list[str]:
    if os.environ.get("TACT_LIBRARY"):
        return [os.environ["TACT_LIBRARY"]]
    # libtact-local has every call of libtact. meson notes where it installed them.
    note = Path(__file__).with_name("libdir.txt")
    folders = [note.read_text().strip(), ""] if note.exists() else [""]
    return [os.path.join(folder, name)
            for folder in folders for name in ("libtact-local.so.0", "libtact.so.0")]


@cache
def _declare() -> None:
    # The build makes this file from the C headers.
    ffi.cdef(Path(__file__).with_name("declarations.txt").read_text())


def _field_code(c_type: Any, default: object) -> tuple[str, object]:
    if c_type.cname in ("tact_context", "tact_lease"):
        return "u", None
    if c_type.kind == "primitive":
        code = {"float": "f", "_Bool": "b"}.get(c_type.cname, c_type.cname[0])
        return code, type(default) if isinstance(default, Enum) else None
    return {"array": "c", "pointer": "p", "struct": "s"}[c_type.kind], reader(c_type.cname)


@cache
def reader(c_name: str) -> _native.Reader | None:
    """What copies a C struct into its dataclass, if it has one."""
    cls: Any = getattr(values, c_name.removeprefix("struct tact_").title().replace("_", ""), None)
    if not dataclasses.is_dataclass(cls):
        return None
    c_fields = dict(ffi.typeof(c_name).fields)
    return _native.Reader(cls, ffi.sizeof(c_name), [
        (getattr(cls, field.name), c_field.offset, ffi.sizeof(c_field.type),
         *_field_code(c_field.type, field.default))
        for field in dataclasses.fields(cls) for c_field in [c_fields[field.name]]])


def _find(library: Any, name: str) -> Any:
    try:
        return getattr(library, name)
    except AttributeError:
        cure = "install libtact-local" if name.startswith("tact_local_") else "upgrade it"
        raise Error(errno.ENOSYS, f"the installed libtact has no {name}(); {cure}") from None


@cache
def _load() -> Any:
    _declare()
    library = _open()

    def address_of(name: str) -> int:
        is_left_out = name.startswith("tact_local_") and not hasattr(library, name)
        return 0 if is_left_out else int(ffi.cast("uintptr_t", _find(library, name)))

    _native.bind(address_of, reader, sys.modules[__package__], PLAIN_DATA_LOCK)
    return library


def _open() -> Any:
    for candidate in _candidates():
        try:
            # An object can be freed later than this module, and needs the library for that.
            return ffi.dlopen(candidate, ffi.RTLD_NOW | ffi.RTLD_NODELETE)
        except OSError as error:
            cause = str(error).split(".  Additionally")[0]
    raise Error(errno.ENOENT, f"{cause}; install tact, or set TACT_LIBRARY to libtact's path")


def _refusing_objects_as_strings(c_function: Any) -> Any:
    """cffi takes any pointer for a string, with only a warning."""
    strings = [index for index, c_type in enumerate(ffi.typeof(c_function).args)
               if c_type.cname == "char *"]

    def checked(*arguments: Any) -> Any:
        for given in (arguments[index] for index in strings):
            if isinstance(given, ffi.CData) and ffi.typeof(given).cname not in STRING_TYPES:
                raise TypeError("expected a str")
        return c_function(*arguments)

    return checked if strings else c_function


@cache
def function(name: str) -> Any:
    return _refusing_objects_as_strings(_find(_load(), name))


@cache
def libc_free() -> Any:
    libc: Any = cffi.FFI()
    libc.cdef("void free(void *);")
    return libc.dlopen(None).free


def new(c_type: str, contents: object = None) -> Any:
    _declare()
    return ffi.new(c_type, contents)
