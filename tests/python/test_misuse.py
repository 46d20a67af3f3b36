"""Misuse raises an exception, and never crashes."""
import copy
import errno
import gc
import inspect
import itertools
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

import pytest
from conftest import Game

import tact


def test_frame_ends_with_the_next_update_unless_it_is_retained(game: Game) -> None:
    game.keyboard.tap("KEY_SPACE")
    frame = game.input.update()
    kept = frame.retain()
    game.input.update()
    with pytest.raises(tact.StaleFrameError, match="retain"):
        frame.pressed(game.player, "Jump")
    game.input.close()
    assert kept.pressed(game.player, "Jump")


def test_all_that_belongs_to_a_closed_connection_says_so(game: Game) -> None:
    frame = game.input.update()
    with game.input.begin_editing(), tact.Rebinding(game.player, game.map, "Jump") as rebinding:
        game.input.close()
        uses: list[Any] = [game.input.update, game.input.wait, frame.records, game.player.command,
                           lambda: game.keyboard.tap("KEY_A"), lambda: rebinding.binding,
                           lambda: list(game.input)]
        for use in uses:
            with pytest.raises(tact.ClosedError, match="the connection is closed"):
                use()
    game.input.close()


def test_context_of_an_earlier_connection_is_not_taken_for_a_new_one(game: Game) -> None:
    lease = game.input.begin_editing()
    game.input.close()
    with tact.LocalConnection() as input:
        assert input.attach(game.map).id == game.player.id
        frame = input.update()
        uses: list[Any] = [lambda: frame.held(game.player, "Jump"), lambda: frame.records(lease),
                           lambda: frame.retain().held(game.player, "Jump")]
        for use in uses:
            with pytest.raises(ValueError, match="another connection"):
                use()


CYCLE = """
import gc, os, tact

class Game:
    def __init__(self):
        self.scene = self.play()
        next(self.scene)

    def play(self):
        self.map, self.input = tact.Map({"Back": "KEY_ESC"}), tact.LocalConnection()
        self.queue, self.frame = tact.Queue(self.map), self.input.update().retain()
        with self.input, self.input.attach(self.map) as menu:
            try:
                yield
            finally:
                assert "Back" in self.map and not self.queue.pop().held("Back")
                assert self.frame.info.focused and not self.input.update().held(menu, "Back")
                os.write(1, b"ended ")

Game()
gc.collect()
kept = Game()
"""


def test_objects_outlive_the_finalizers_of_a_cycle_that_they_are_in() -> None:
    result = subprocess.run([sys.executable, "-c", CYCLE], capture_output=True, text=True,
                            env={**os.environ, "MALLOC_PERTURB_": "165"})
    assert (result.returncode, result.stdout, result.stderr) == (0, "ended ended ", "")


def test_forgotten_connection_leaves_no_descriptor_open() -> None:
    gc.collect()
    before = os.listdir("/proc/self/fd")
    cycle: list[object] = [tact.connect("forgotten")]
    cycle.append(cycle)
    del cycle
    gc.collect()
    assert os.listdir("/proc/self/fd") == before


def test_connection_that_fails_to_open_leaves_no_descriptor_open(
        monkeypatch: pytest.MonkeyPatch) -> None:
    def no_pipe() -> None:
        raise OSError(errno.EMFILE, "too many open files")

    gc.collect()
    before = os.listdir("/proc/self/fd")
    monkeypatch.setattr(os, "pipe", no_pipe)
    with pytest.raises(OSError, match="too many"):
        tact.connect("unlucky")
    gc.collect()
    assert os.listdir("/proc/self/fd") == before


def test_change_to_a_commands_map_leaves_later_commands_alone(game: Game) -> None:
    game.keyboard.press("KEY_SPACE")
    game.input.update()
    game.input.begin_tick()
    queue = tact.Queue(game.map)
    for source in game.player.command, queue.pop:
        source().map.reset()
        assert source().map.actions() == game.map.actions()
    assert game.player.command().held("Jump")


def test_frame_keeps_a_forgotten_connection_alive() -> None:
    frame = tact.LocalConnection().update()
    gc.collect()
    assert frame.info.focused


def test_errors_carry_the_librarys_code_and_message(game: Game) -> None:
    with pytest.raises(tact.Error, match='"KEY_SPCAE"; did you mean KEY_SPACE') as caught:
        game.map.define("Jump", "KEY_SPCAE")
    assert caught.value.errno == errno.EINVAL
    with pytest.raises(tact.Error, match="there is no player 99"):
        game.input.attach(game.map, player=99)
    with pytest.raises(tact.Error, match='opposed must be "sum", "neutral"'):
        game.map.define("Run", "KEY_D", opposed="newest")
    with pytest.raises(tact.Error, match='no control "KEY_NONE"'):
        game.keyboard.tap("KEY_NONE")
    with pytest.raises(tact.Error, match="cut short"):
        tact.Command.decode(game.map, b"\x01")
    with pytest.raises(ValueError, match="NUL"):
        game.map.define("Ju\0mp", "KEY_A")
    with pytest.raises(TypeError):
        copy.copy(game.input)
    with pytest.raises(TypeError, match="load"):
        tact.Map("bindings.json")  # type: ignore[arg-type]


def test_errors_survive_the_way_back_from_a_worker_process(game: Game) -> None:
    frame = game.input.update()
    for ending in game.input.update, game.input.close:
        ending()
        with pytest.raises(tact.Error) as caught:
            frame.records()
        assert repr(pickle.loads(pickle.dumps(caught.value))) == repr(caught.value)


def test_missing_library_is_named_with_its_cure() -> None:
    result = subprocess.run([sys.executable, "-c", "import tact; tact.Map()"], capture_output=True,
                            text=True, env={**os.environ, "TACT_LIBRARY": "/nowhere/libtact.so"})
    assert "/nowhere/libtact.so" in result.stderr and "set TACT_LIBRARY" in result.stderr


def test_no_arguments_at_all_can_crash_a_method(game: Game, tmp_path: Any,
                                                monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    frame, lease = game.input.update().retain(), game.input.begin_editing()
    objects = [game.input, game.map.copy(), game.player, game.keyboard, frame, tact.Field("abc"),
               tact.Command(game.map), tact.Queue(game.map), tact.History(game.map),
               tact.Rebinding(game.player, game.map, "Jump")]
    junk: list[Any] = [
        None, -1, 0, 2 ** 31 - 1, float("nan"), "Jump", [], game.map, game.player, lease]
    succeeded = 0
    for owner in objects:
        for name, method in inspect.getmembers(owner, inspect.isroutine):
            if name[0] == "_" or name in ("close", "detach", "remove", "wait_async", "decode"):
                continue
            count = len([parameter for parameter in inspect.signature(method).parameters.values()
                         if parameter.kind == parameter.POSITIONAL_OR_KEYWORD])
            for first in itertools.product(junk, repeat=min(count, 3)):
                with suppress(tact.Error, TypeError, ValueError, OverflowError, AttributeError):
                    method(*first, *[1] * (count - 3))
                    succeeded += 1
    assert succeeded > 100


def test_threads_can_read_while_another_updates_and_closes(game: Game) -> None:
    game.input.capture(tact.Channel.EVENTS)
    frames, reading = [game.input.update()], threading.Event()

    def read() -> None:
        with suppress(tact.ClosedError):
            while True:
                with suppress(tact.StaleFrameError):
                    frames[-1].records()
                    reading.set()

    reader = threading.Thread(target=read)
    reader.start()
    reading.wait()
    for _ in range(50):
        game.keyboard.tap("KEY_A")
        frames.append(game.input.update())
    game.input.close()
    reader.join(20)
    assert not reader.is_alive()


def test_definition_that_is_refused_leaves_the_map_unchanged() -> None:
    map = tact.Map({"Fire": "KEY_X"})
    for action in "Fire", "New":
        with pytest.raises(tact.Error, match="cannot go with"):
            map.define(action, "KEY_Z", turbo_hz=5, repeat_hz=5)
    assert map.bindings("Fire") == ["KEY_X"] and map.option("Fire", "turbo_hz") == 0
    assert "New" not in map
    with pytest.raises(tact.Error, match="KEY_SPACE"):
        map.conflicts("KEY_SPCAE")


def test_objects_that_were_never_made_raise_and_arguments_can_be_named(game: Game) -> None:
    game.keyboard.press("KEY_SPACE")
    frame = game.input.update()
    assert frame.held(action="Jump", context=game.player)
    blank: Any = tact.Command.__new__(tact.Command)
    uses: list[Any] = [
        lambda: frame.held(game.player), lambda: frame.text(player=1),  # type: ignore[call-arg]
        lambda: tact.Frame().records(), lambda: blank.held("Jump"), blank.encode,
        lambda: blank.view, lambda: tact.Command(tact.Map.__new__(tact.Map)),
        tact.Context.__new__(tact.Context).command, tact.Connection.__new__(tact.Connection).update]
    for use in uses:
        with pytest.raises(TypeError):
            use()
