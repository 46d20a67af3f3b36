"""Waiting, asyncio and the fixture, against the real tactd."""
import asyncio
import errno
import subprocess
import sys
import threading

import pytest

import tact
from tact.testing import Rig

JUMP = {"Jump": "KEY_SPACE"}
GAME = """
import tact
with tact.connect("game") as input:
    player = input.attach(tact.Map({"Jump": "PAD_SOUTH", "Quit": "KEY_LEFTCTRL+KEY_Q"}))
    for frame in input:
        print("jump " * frame.action(player, "Jump").presses, end="")
        if frame.pressed(player, "Quit"):
            raise SystemExit(3)
"""
KIOSK = """
import tact
with tact.connect("kiosk") as input, input.capture(tact.Channel.SCANS):
    for frame in input:
        print(frame.scans())
"""
SLOW_STARTER = """
import time, tact
with tact.connect("game") as input:
    input.attach(tact.Map())
    time.sleep(0.1)
    input.capture(tact.Channel.TEXT)
    for frame in input:
        print(frame.text(), end="")
"""
FORKER = """
import os, tact
with tact.connect("game") as input:
    input.sync()
    if os.fork() == 0:
        raise SystemExit
    os.wait()
    while input.wait(0.01):
        input.update()
    assert input.status is tact.Status.FOCUSED
"""


def settled(input: tact.Connection) -> tact.Context:
    player = input.attach(tact.Map(JUMP))
    input.sync()
    input.update()
    return player


def test_fixture_drives_a_program_with_no_hardware(tact_rig: Rig) -> None:
    game = tact_rig.start(sys.executable, "-c", GAME)
    tact_rig.pad.tap("PAD_SOUTH")
    game.expect("jump")
    with pytest.raises(pytest.fail.Exception, match="expected 'jump'"):
        game.expect("jump", timeout=0)
    tact_rig.keyboard.tap("KEY_LEFTCTRL", "KEY_Q")
    assert game.wait() == 3


def test_fixture_waits_for_a_game_that_attaches_and_then_captures(tact_rig: Rig) -> None:
    game = tact_rig.start(sys.executable, "-c", SLOW_STARTER)
    tact_rig.keyboard.tap("KEY_Q")
    game.expect("q")


def test_fixture_shows_the_output_of_a_program_that_dies(tact_rig: Rig) -> None:
    with pytest.raises(pytest.fail.Exception, match="(?s)status 1.*no screen"):
        tact_rig.start(sys.executable, "-c", "raise SystemExit('no screen')")


def test_fixture_drives_a_kiosk_that_has_no_actions(tact_rig: Rig) -> None:
    scanner = tact_rig.plug(tact.DeviceKind.KEYBOARD, device_flags=tact.DeviceFlags.IS_SCANNER)
    kiosk = tact_rig.start(sys.executable, "-c", KIOSK)
    scanner.tap("KEY_4")
    scanner.tap("KEY_2")
    scanner.tap("KEY_ENTER")
    kiosk.expect("['42']")


@pytest.mark.usefixtures("tact_rig")
def test_forked_child_that_closes_leaves_its_parent_asleep() -> None:
    subprocess.run([sys.executable, "-c", FORKER], check=True, timeout=20)


def test_wait_ends_for_input_or_for_its_timeout(tact_rig: Rig) -> None:
    keyboard = tact_rig.keyboard
    tact_rig.settle()
    with tact.connect("game") as input:
        player = settled(input)
        assert input.status is tact.Status.FOCUSED
        assert not input.wait(0.01) and not asyncio.run(input.wait_async(0.01))
        keyboard.press("KEY_SPACE")
        assert input.wait(20) and input.update().pressed(player, "Jump")


def test_other_tasks_run_while_one_awaits_frames(tact_rig: Rig) -> None:
    async def play(input: tact.Connection) -> int:
        player, presses, seen = settled(input), 0, asyncio.Event()

        async def tap() -> None:
            for _ in range(3):
                seen.clear()
                tact_rig.keyboard.tap("KEY_SPACE")
                await seen.wait()
            await asyncio.sleep(0.01)
            input.close()

        task = asyncio.create_task(tap())
        async for frame in input:
            if frame.pressed(player, "Jump"):
                presses += 1
                seen.set()
        await task
        return presses

    assert asyncio.run(asyncio.wait_for(play(tact.connect("game")), 20)) == 3


def test_close_ends_another_threads_loop_and_frees_the_seat(tact_rig: Rig) -> None:
    input, looping = tact.connect("game"), threading.Event()

    def loop() -> None:
        for _ in input:
            looping.set()

    settled(input)
    thread = threading.Thread(target=loop)
    thread.start()
    looping.wait()
    input.close()
    thread.join(20)
    assert not thread.is_alive()
    tact_rig.daemon.wait_until(lambda: not tact.daemon_status()["seat"], "a free seat")


def test_refused_lease_raises_the_cause_as_its_errno(tact_rig: Rig) -> None:
    with tact.connect("game") as input, pytest.raises(tact.Error, match="CONTROL") as raised:
        input.reserve("KEY_5")
    assert raised.value.errno == errno.EPERM


def test_launcher_hears_its_coin_while_a_game_has_the_seat(tact_rig: Rig) -> None:
    with tact.connect("launcher", seat=False, control=True) as launcher:
        coin = launcher.reserve("KEY_5")
        launcher.sync()
        tact_rig.start(sys.executable, "-c", GAME)
        tact_rig.keyboard.tap("KEY_5")
        tact_rig.settle()
        launcher.sync()
        frame = launcher.update()
        assert frame.reserved(coin) == 1 and frame.firings()[0].reservation == coin.id
