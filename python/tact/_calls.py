"""Calls libtact so that no misuse can reach it.

An object of the library is a Handle. A call locks each of its handles, asks it for a pointer, which
it may refuse, and copies the result out before it lets go.
"""
import dataclasses
import errno
import threading
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cache
from itertools import count
from typing import Any

from . import values
from ._library import ffi, function, new
from .errors import Error

# For all that is not part of a connection. It is taken after a connection's own.
PLAIN_DATA_LOCK = threading.RLock()


class Handle:
    _locks: tuple[threading.RLock, ...] = (PLAIN_DATA_LOCK,)
    _pointer: Any
    # The same for a connection and all that comes from it, and None for plain data.
    _origin: object = None

    def _borrow(self, kept: list[Any]) -> Any:
        """Returns the C value. Whatever is put in `kept` stays alive until the call is over."""
        return self._pointer

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be pickled, or copied by copy.copy()")


def to_text(chars: Any) -> str:
    return ffi.string(chars).decode(errors="replace")


def failure(code: int = errno.EINVAL) -> Error:
    return Error(code, to_text(function("tact_error")()))


def own(pointer: Any, destroy: str) -> Any:
    """Makes the result of a call that allocates free itself."""
    if not pointer:
        raise MemoryError
    return ffi.gc(pointer, function(destroy))


def encode_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError("a string for tact cannot have a NUL character")
    return text.encode(errors="surrogateescape")


def optional(text: str | None) -> Any:
    """A string or NULL, for an argument or a field."""
    return ffi.NULL if text is None else new("char[]", encode_text(text))


def floats(numbers: Sequence[float], length: int) -> Any:
    if len(numbers) != length:
        raise ValueError(f"expected {length} numbers, not {len(numbers)}")
    return new("float[]", list(numbers))


def struct(name: str, /, **fields: object) -> Any:
    return new(f"struct {name} *", fields)


def _reader(default: object) -> Callable[[Any], Any]:
    if isinstance(default, Enum):
        return type(default)
    return to_python


@cache
def _readers(c_name: str) -> tuple[Any, list[tuple[str, Callable[[Any], Any]]]] | None:
    name = c_name.removeprefix("struct tact_").title().replace("_", "")
    kind = getattr(values, name, None)
    if not dataclasses.is_dataclass(kind):
        return None
    return kind, [(field.name, _reader(field.default)) for field in dataclasses.fields(kind)]


def to_python(value: Any) -> Any:
    """Copies a string or a plain struct. An id becomes its number, and NULL becomes None."""
    if not isinstance(value, ffi.CData):
        return value
    c_type = ffi.typeof(value)
    if c_type.kind != "struct":
        if not value:
            return None
        c_type = c_type.item
    if c_type.cname == "char":
        return to_text(value)
    if c_type.cname in ("tact_context", "tact_lease"):
        return value.id
    readers = _readers(c_type.cname)
    if not readers:
        return value
    return readers[0](**{name: read(getattr(value, name)) for name, read in readers[1]})


def _to_c(argument: object, kept: list[Any]) -> Any:
    if isinstance(argument, Handle):
        return argument._borrow(kept)
    if isinstance(argument, str):
        return encode_text(argument)
    # cffi would also make a pointer out of a list or bytes, with too little behind it.
    if isinstance(argument, (int, float, ffi.CData)):
        return argument
    raise TypeError(f"tact cannot take a {type(argument).__name__} here")


def _check_origins(handles: list[Handle]) -> None:
    """Each connection numbers its contexts and leases from 1, so C would take one for another."""
    if len({handle._origin for handle in handles} - {None}) > 1:
        raise ValueError("this context, lease or frame belongs to another connection")


def borrowing(use: Callable[..., Any], *arguments: object) -> Any:
    """Calls `use` with the arguments as C values, which are valid only until it returns."""
    handles = [argument for argument in arguments if isinstance(argument, Handle)]
    held: list[threading.RLock] = []
    kept: list[Any] = []
    _check_origins(handles)
    try:
        for handle in handles:
            for lock in handle._locks:
                lock.acquire()
                held.append(lock)
        return use(*[_to_c(argument, kept) for argument in arguments])
    finally:
        # Here and not on return, because a traceback would keep a closed connection open.
        kept.clear()
        for lock in reversed(held):
            lock.release()


def query(name: str, *arguments: object) -> Any:
    """Makes a call that cannot fail."""
    return borrowing(lambda *given: to_python(function(name)(*given)), *arguments)


def call(name: str, *arguments: object) -> Any:
    """Makes a call that returns a negative errno when it fails."""
    def checked(*given: Any) -> Any:
        result = function(name)(*given)
        if result >= 0:
            return result
        if name.startswith("tact_map_"):
            return Error(-result, to_text(function("tact_map_error")(given[0])))
        return failure(-result)

    result = borrowing(checked, *arguments)
    if isinstance(result, Error):
        raise result
    return result


def create(name: str, *arguments: object) -> Any:
    """Makes a call that returns NULL or an id of 0 when it fails."""
    ffi.errno = 0
    result = query(name, *arguments)
    if not result:
        raise failure(ffi.errno or errno.EINVAL)
    return result


def listed(name: str, *arguments: object) -> list[Any]:
    """All results of a call that takes an index last, and returns NULL past the end."""
    def items(*given: Any) -> Iterator[Any]:
        for index in count():
            item = function(name)(*given, index)
            if not item:
                return
            yield to_python(item)

    return borrowing(lambda *given: list(items(*given)), *arguments)


def chained(name: str, *arguments: object) -> list[Any]:
    """All results of a call that takes its own last result, or NULL to start."""
    def items(*given: Any) -> Iterator[Any]:
        item = ffi.NULL
        while item := function(name)(*given, item):
            yield to_python(item)

    return borrowing(lambda *given: list(items(*given)), *arguments)


def filled(name: str, c_name: str, *arguments: object) -> Any:
    """Makes a call that fills in a struct, or returns false, which becomes None."""
    result = struct(c_name)
    return None if query(name, *arguments, result) is False else to_python(result)
