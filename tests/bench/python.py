"""What a Python game pays for a frame's input, beside pygame. It prints samples for python.c."""
import ctypes
import os
import struct
import time
from collections.abc import Callable

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import pygame  # noqa: E402

import tact  # noqa: E402
from tact.pygame import Host  # noqa: E402

ROUNDS = 31
SDL = ctypes.CDLL("libSDL2-2.0.so.0")
SDL.SDL_GetKeyboardState.restype = ctypes.POINTER(ctypes.c_uint8)
KEYS = [*"abcdefghijklmnopqrstuvwxyz", "SPACE", "TAB", "UP", "LEFT"]

Side = Callable[[], object]


def compare(row: str, ours: Side, theirs: Side, expected: object,
            prepare: Side = lambda: None) -> None:
    """Each sample is the mean of many frames, of which only the reading is timed."""
    for _ in range(ROUNDS):
        totals = [0, 0]
        for _ in range(20):
            for place, side in enumerate((ours, theirs)):
                prepare()
                start = time.perf_counter_ns()
                result = side()
                totals[place] += time.perf_counter_ns() - start
                assert result == expected, (row, result)
        print(row, totals[0] / 20e3, totals[1] / 20e3)


def queries(suffix: str, action_count: int) -> None:
    bindings = {f"Action/{number}": "KEY_" + KEYS[number % len(KEYS)].upper()
                for number in range(action_count)}
    codes = [getattr(pygame, "K_" + KEYS[number % len(KEYS)]) for number in range(action_count)]
    names, map = list(bindings), tact.Map(bindings)
    map.wide = action_count >= tact.SLOTS
    input = tact.LocalConnection()
    players = [input.attach(map) for _ in range(4)]
    input.virtual_add(tact.DeviceKind.KEYBOARD).press("KEY_A")
    frame = input.update()
    input.begin_tick()

    def from_frame() -> int:
        count = 0
        for player in players:
            for name in names:
                if frame.held(player, name):
                    count += 1
        return count

    def from_commands() -> int:
        count = 0
        for player in players:
            command = player.command()
            for name in names:
                if command.held(name):
                    count += 1
        return count

    def from_pygame() -> int:
        count, keys = 0, pygame.key.get_pressed()
        for _ in players:
            for code in codes:
                if keys[code]:
                    count += 1
        return count

    held = 4 * list(bindings.values()).count("KEY_A")
    SDL.SDL_GetKeyboardState(None)[pygame.KSCAN_A] = 1
    compare("python_frame" + suffix, from_frame, from_pygame, held)
    compare("python_command" + suffix, from_commands, from_pygame, held)


def post_motion(count: int) -> None:
    """Straight into SDL's queue, as a device's events come. Each is one count to the right."""
    for number in range(count):
        event = struct.pack("5I4i20x", pygame.MOUSEMOTION, 0, 0, 0, 0, number, 10, 1, 0)
        assert SDL.SDL_PushEvent(event) == 1


def records(suffix: str, count: int) -> None:
    input = tact.LocalConnection()
    mouse = input.virtual_add(tact.DeviceKind.MOUSE)
    input.capture(tact.Channel.EVENTS)
    input.update()

    def prepare() -> None:
        input.update()
        pygame.event.get()
        post_motion(count)
        for number in range(count):
            mouse.motion(number % 2 * 2 - 1, 1)
            input.advance(1000)
        input.sync()

    compare("python_records" + suffix, lambda: len(input.update().records()),
            lambda: len(pygame.event.get()), count, prepare)


def host(suffix: str, count: int) -> None:
    window = Host("bench", source=tact.Source.WINDOW)
    player = window.input.attach(tact.Map({"Look": "REL_X", "Jump": "KEY_SPACE"}))
    pygame.event.get()

    def through_tact() -> float:
        return window.update(pygame.event.get()).axis(player, "Look")

    def from_pygame() -> int:
        return sum(event.rel[0] for event in pygame.event.get() if event.type == pygame.MOUSEMOTION)

    compare("python_host" + suffix, through_tact, from_pygame, count, lambda: post_motion(count))


def host_keys(suffix: str, taps: int) -> None:
    window = Host("bench", source=tact.Source.WINDOW)
    player = window.input.attach(tact.Map({"Look": "REL_X", "Jump": "KEY_SPACE"}))
    pygame.event.get()

    def post_taps() -> None:
        for kind in taps * (pygame.KEYDOWN, pygame.KEYUP):
            event = struct.pack("3I4B2i32x", kind, 0, 0, kind == pygame.KEYDOWN, 0, 0, 0,
                                pygame.KSCAN_SPACE, pygame.K_SPACE)
            assert SDL.SDL_PushEvent(event) == 1

    def through_tact() -> int:
        return window.update(pygame.event.get()).action(player, "Jump").presses

    def from_pygame() -> int:
        return sum(event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE
                   for event in pygame.event.get())

    compare("python_host_keys" + suffix, through_tact, from_pygame, taps, post_taps)


pygame.display.init()
pygame.display.set_mode((640, 480))
queries("", 30)
queries("_large", 240)
records("", 16)
records("_large", 160)
host("", 16)
host("_large", 160)
host_keys("", 1)
host_keys("_large", 10)
