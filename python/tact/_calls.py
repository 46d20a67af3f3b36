"""Calls libtact so that no misuse can reach it.

An object of the library is a Handle. A call locks each of its handles, asks it for a pointer, which
it may refuse, and copies the result out before it lets go.
"""
import errno
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any

from . import _native
from ._library import PLAIN_DATA_LOCK as PLAIN_DATA_LOCK, ffi, function, new, reader
from .errors import Error

PLAIN_TYPES = (int, float, ffi.CData)


class Handle:
    __slots__ = ()
    _locks: tuple[_native.Lock, ...] = (PLAIN_DATA_LOCK,)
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


def own(holder: _native.Data | _native.Frame, pointer: Any, destroy: str) -> Any:
    """Returns the result of a call that allocates, which is freed with its holder."""
    if not pointer:
        raise MemoryError
    holder._owner, holder._address = ffi.gc(pointer, function(destroy)), address_of(pointer)
    return pointer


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


def address_of(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


@cache
def _converter(c_type: Any) -> Callable[[Any], Any]:
    if c_type.kind == "struct":
        convert = _converter(ffi.typeof(f"{c_type.cname} *"))
        return lambda value: convert(ffi.addressof(value))
    if c_type.item.cname == "char":
        return to_text
    if c_type.item.cname in ("tact_context", "tact_lease"):
        return lambda value: value.id
    found = reader(c_type.item.cname)
    if not found:
        return lambda value: value
    read = found.read
    return lambda value: read(ffi.buffer(value))


def to_python(value: Any) -> Any:
    """Copies a string or a plain struct. An id becomes its number, and NULL becomes None."""
    if not isinstance(value, ffi.CData):
        return value
    return _converter(ffi.typeof(value))(value) if value else None


def borrowing(use: Callable[..., Any], *arguments: object) -> Any:
    """Calls `use` with the arguments as C values, which are valid only until it returns."""
    held: list[_native.Lock] = []
    kept: list[Any] = []
    given: list[Any] = []
    origin = None
    try:
        for argument in arguments:
            if isinstance(argument, Handle):
                # Each connection numbers its contexts and leases from 1, so C would mix them up.
                origin = origin or argument._origin
                if argument._origin not in (origin, None):
                    raise ValueError("this context, lease or frame belongs to another connection")
                for lock in argument._locks:
                    lock.acquire()
                    held.append(lock)
                given.append(argument._borrow(kept))
            # cffi would also make a pointer out of a list or bytes, with too little behind it.
            elif isinstance(argument, PLAIN_TYPES):
                given.append(argument)
            elif isinstance(argument, str):
                given.append(encode_text(argument))
            else:
                raise TypeError(f"tact cannot take a {type(argument).__name__} here")
        return use(*given)
    finally:
        # Here and not on return, because a traceback would keep a closed connection open.
        kept.clear()
        while held:
            held.pop().release()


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
