"""A pytest plugin. Its fixture `tact_rig` drives any program through virtual devices."""
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from .connection import connect
from .errors import Error
from .names import daemon_status
from .values import DeviceKind
from .virtual import VirtualDevice

# In seconds. Only a failing test waits this long.
PATIENCE = 20.0
# A client that has not updated this long after it began to listen is taken to be ready.
SETUP_TIME = 1.0


class Program:
    """A running program, with its standard output and error kept together."""

    def __init__(self, argv: list[str], log: Path) -> None:
        self._log = log
        self._seen = 0
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                argv, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT,
                env={**os.environ, "PYTHONUNBUFFERED": "1"}, start_new_session=True)

    @property
    def output(self) -> str:
        return self._log.read_text(errors="replace")

    def wait_until(self, condition: Callable[[], object], what: str,
                   timeout: float = PATIENCE) -> None:
        """Fails the test, with the program's output, if it ends or time runs out first."""
        __tracebackhide__ = True
        deadline = time.monotonic() + timeout
        while True:
            status = self.process.poll()
            if condition():
                return
            if status is not None or time.monotonic() > deadline:
                cause = f"ran for {timeout} s" if status is None else f"ended with status {status}"
                pytest.fail(f"expected {what}, but {self.process.args!r} {cause}, "
                            f"after this output:\n{self.output}")
            time.sleep(0.005)

    def expect(self, text: str, timeout: float = PATIENCE) -> None:
        """Waits until it has printed the text, after whatever was last expected."""
        __tracebackhide__ = True
        self.wait_until(lambda: text in self.output[self._seen:], repr(text), timeout)
        self._seen = self.output.index(text, self._seen) + len(text)

    def wait(self, timeout: float = PATIENCE) -> int:
        """Waits for its end, and returns its exit status."""
        __tracebackhide__ = True
        self.wait_until(lambda: self.process.poll() is not None, "the end", timeout)
        return self.process.returncode

    def kill(self) -> None:
        """Ends it and its children."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def _status() -> dict[str, Any]:
    try:
        return daemon_status()
    except Error:
        return {}


def _listeners() -> list[dict[str, Any]]:
    ways = "contexts", "keyboard_lease", "captures_events", "captures_text", "captures_scans"
    return [client for client in _status().get("clients", [])
            if client["status"] == "focused" and any(client.get(way) for way in ways)]


class Rig:
    """A private tactd with no hardware. A device is plugged in when it is first used."""

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self._folder, self._cleanup, self._programs = folder, cleanup, 0
        tactd = os.environ.get("TACTD") or shutil.which("tactd")
        if not tactd:
            pytest.fail("tactd is not on PATH; install it, or set TACTD to its path")
        self.connection = cleanup.enter_context(connect("pytest", seat=False, control=True))
        (folder / "tactd.ini").touch()
        self.daemon = self.start(tactd, "--no-devices", "--layout", "us",
                                 "--config", folder / "tactd.ini", ready=False)
        self.daemon.wait_until(self._is_connected, "tactd to listen")

    def _is_connected(self) -> bool:
        self.connection.update()
        return self.connection.client_id != 0

    def start(self, *argv: str | os.PathLike[str], ready: bool = True) -> Program:
        """Runs a program until the test ends.

        With `ready`, it first waits until a new client has the seat and a context, a capture
        or a keyboard lease, and has then updated, because earlier input might not reach it.
        """
        __tracebackhide__ = True
        earlier = {client["id"] for client in _status().get("clients", [])}
        self._programs += 1
        program = Program([os.fspath(word) for word in argv],
                          self._folder / f"output-{self._programs}")
        self._cleanup.callback(program.kill)
        if ready:
            self._wait_for_listener(program, lambda client: client["id"] not in earlier,
                                    "a client with the seat and a context or a capture")
        return program

    def wait_for_client(self, program: Program, name: str) -> None:
        """Waits as start() does, for a client that the program starts later."""
        __tracebackhide__ = True
        self._wait_for_listener(program, lambda client: client["name"] == name,
                                f'"{name}" to have the seat and a context or a capture')

    def _wait_for_listener(self, program: Program, is_wanted: Callable[[dict[str, Any]], bool],
                           what: str) -> None:
        __tracebackhide__ = True
        program.wait_until(lambda: any(map(is_wanted, _listeners())), what)
        # Until it reads its first polls, it may still be asking for more.
        deadline = time.monotonic() + SETUP_TIME
        while time.monotonic() < deadline and any(
                is_wanted(client) and (client["ring_used"] or not client["polls"])
                for client in _listeners()):
            time.sleep(0.005)
        self.settle()

    def plug(self, kind: DeviceKind, **options: Any) -> VirtualDevice:
        """Another device, with the options of Connection.virtual_add()."""
        return self.connection.virtual_add(kind, **options)

    def settle(self) -> None:
        """Waits until all input so far is there for a client's next update."""
        self.connection.sync(PATIENCE)

    @cached_property
    def keyboard(self) -> VirtualDevice:
        return self.plug(DeviceKind.KEYBOARD)

    @cached_property
    def mouse(self) -> VirtualDevice:
        return self.plug(DeviceKind.MOUSE)

    @cached_property
    def pad(self) -> VirtualDevice:
        return self.plug(DeviceKind.PAD)

    @cached_property
    def touchscreen(self) -> VirtualDevice:
        return self.plug(DeviceKind.TOUCHSCREEN)


@pytest.fixture
def tact_rig(monkeypatch: pytest.MonkeyPatch) -> Iterator[Rig]:
    """A private tactd with virtual devices, which the test and its programs connect to."""
    with ExitStack() as cleanup:
        # Not pytest's tmp_path, which can be too long for a socket.
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="tact-")))
        monkeypatch.setenv("TACT_SOCKET", str(folder / "seat0"))
        for host in "SDL", "GLFW", "PYGAME":
            monkeypatch.setenv(f"TACT_{host}_SOURCE", "tactd")
        for name in "XDG_CONFIG_HOME", "XDG_STATE_HOME":
            monkeypatch.setenv(name, str(folder))
        for name in "STATE_DIRECTORY", "RUNTIME_DIRECTORY", "NOTIFY_SOCKET":
            monkeypatch.delenv(name, raising=False)
        yield Rig(folder, cleanup)
