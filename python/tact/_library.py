"""Loads libtact when it is first needed, so that importing the package never fails."""
import errno
import os
from functools import cache
from pathlib import Path
from typing import Any

import cffi

from .errors import Error

ffi: Any = cffi.FFI()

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


@cache
def _load() -> Any:
    _declare()
    for candidate in _candidates():
        try:
            return ffi.dlopen(candidate)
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
    try:
        return _refusing_objects_as_strings(getattr(_load(), name))
    except AttributeError:
        cure = "install libtact-local" if name.startswith("tact_local_") else "upgrade it"
        raise Error(errno.ENOSYS, f"the installed libtact has no {name}(); {cure}") from None


@cache
def libc_free() -> Any:
    libc: Any = cffi.FFI()
    libc.cdef("void free(void *);")
    return libc.dlopen(None).free


def new(c_type: str, contents: object = None) -> Any:
    _declare()
    return ffi.new(c_type, contents)
