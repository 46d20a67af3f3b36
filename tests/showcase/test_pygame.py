"""The pygame host in a real window, on an X server of its own."""
import ctypes
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pygame
import pytest

import tact
from tact.pygame import Host
from tact.testing import Rig


class Game:
    def __init__(self, host: Host) -> None:
        self.host, self.input = host, host.input
        self.player = host.input.attach(tact.Map({
            "Fire": "KEY_SPACE, BTN_LEFT, PAD_SOUTH", "Save": "CTRL+KEY_S", "Look": "REL_X",
            "Run": "PAD_LEFT_X", "Next": "WHEEL_UP", "Done": "KEY_KPENTER"}))

    def play(self, steps: str, done: Callable[[tact.Frame], object]) -> tact.Frame:
        if steps:
            subprocess.run(["xdotool", *steps.split()], check=True)
        deadline = time.monotonic() + 20
        while not done(frame := self.host.update(pygame.event.get())):
            assert time.monotonic() < deadline
            pygame.time.wait(2)
        return frame

    def press(self, steps: str, action: str) -> tact.Frame:
        return self.play(steps, lambda frame: frame.pressed(self.player, action))


@pytest.fixture
def game(monkeypatch: pytest.MonkeyPatch) -> Iterator[Game]:
    command = "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
            monkeypatch.setenv("SDL_VIDEO_WINDOW_POS", "0,0")
            monkeypatch.setenv("SDL_FRAMEBUFFER_ACCELERATION", "0")
            monkeypatch.setenv("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
            pygame.display.init()
            pygame.display.set_mode((800, 600))
            with Host("game") as host:
                game = Game(host)
                game.play(f"windowfocus --sync {pygame.display.get_wm_info()['window']}",
                          lambda frame: pygame.key.get_focused() and frame.info.focused)
                yield game
        finally:
            pygame.quit()
            server.terminate()


def test_keys_clicks_and_the_wheel_fire_actions(game: Game) -> None:
    assert game.host.source_text == "input comes from pygame: the game is on a desktop"
    game.press("key space", "Fire")
    game.press("key ctrl+s", "Save")
    game.press("key KP_Enter", "Done")
    pointer = game.press("mousemove 200 150 click 1", "Fire").pointer()
    assert (pointer.x, pointer.y) == (200, 150)
    game.press("click 4", "Next")


def test_text_is_typed_and_fires_nothing(game: Game) -> None:
    field = tact.Field()
    with game.input.begin_editing() as lease:
        def typed(frame: tact.Frame) -> bool:
            assert not frame.pressed(game.player, "Fire")
            return tact.EditResult.ENTER in field.edit(frame, lease)

        game.play("key H i space alt+x exclam Return", typed)
    assert field.text == "Hi !"


def test_losing_the_focus_cancels_a_charged_shot(game: Game) -> None:
    game.press("keydown space", "Fire")
    root = subprocess.check_output("xdotool search --maxdepth 0 --name .*".split(), text=True)
    frame = game.play(f"mousemove 1000 700 windowfocus {root}",
                      lambda frame: frame.released(game.player, "Fire"))
    assert frame.cancelled(game.player, "Fire")


def test_captured_pointer_is_grabbed_and_gives_counts(game: Game) -> None:
    game.play("mousemove 200 150", lambda frame: frame.pointer().x == 200)
    with game.input.capture(tact.Channel.POINTER):
        game.play("", lambda _: pygame.event.get_grab() and not pygame.mouse.get_visible())
        game.play("mousemove_relative 30 0", lambda frame: frame.axis(game.player, "Look") > 0)
    game.play("", lambda _: not pygame.event.get_grab())


def test_counts_do_not_depend_on_the_scale_of_the_window(game: Game) -> None:
    pygame.display.quit()
    pygame.display.init()
    pygame.display.set_mode((320, 200), pygame.SCALED)
    assert pygame.display.get_window_size() == (1280, 800)
    game.play(f"windowfocus --sync {pygame.display.get_wm_info()['window']} mousemove 400 300",
              lambda frame: frame.info.focused and frame.pointer().x == 100)
    frame = game.play("mousemove_relative 40 0", lambda frame: frame.pointer().x == 110)
    assert frame.axis(game.player, "Look") == 40


def test_pad_plays_and_its_unplug_cancels(game: Game) -> None:
    sdl = ctypes.CDLL("libSDL2-2.0.so.0")
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
    game.play("", lambda _: tact.DeviceKind.PAD in [pad.kind for pad in game.input.devices()])
    pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
    sdl.SDL_JoystickSetVirtualButton(pad, 0, 1)
    sdl.SDL_JoystickSetVirtualAxis(pad, 0, -32768)
    assert game.press("", "Fire").axis(game.player, "Run") == -1
    pygame.event.post(pygame.event.Event(pygame.JOYDEVICEREMOVED,
                                         instance_id=sdl.SDL_JoystickInstanceID(pad)))
    game.play("", lambda frame: frame.cancelled(game.player, "Fire"))


def test_same_program_reads_tactd(game: Game, tact_rig: Rig) -> None:
    with Host("game") as host:
        other = Game(host)
        assert host.source == tact.Source.TACTD
        host.input.sync()
        tact_rig.keyboard.tap("KEY_SPACE")
        assert other.press("", "Fire").pointer().x == 400


def test_program_on_the_python_page_plays(game: Game, tact_rig: Rig) -> None:
    page = (Path(__file__).parents[2] / "docs/game/python.md").read_text()
    program = tact_rig.start(sys.executable, "-c", page.split("```python")[-1].split("```")[0])
    tact_rig.keyboard.tap("KEY_SPACE")
    program.expect("Jump")
    tact_rig.keyboard.tap("KEY_ESC")
    assert program.wait() == 0
