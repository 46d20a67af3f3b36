"""Each part of the interface, on an engine in this process."""
import copy
from pathlib import Path

import pytest
from conftest import Game

import tact


def test_frame_reads_actions_by_name_and_by_id(game: Game) -> None:
    run = game.player.action_id("Run")
    game.input.capture(tact.Channel.EDGES)
    game.keyboard.tap("KEY_SPACE")
    game.keyboard.press("KEY_A")
    game.input.advance(10_000)
    frame = game.input.update()
    assert frame.action(game.player, "Jump") == tact.ActionState(presses=1, releases=1)
    assert frame.id_action(run) == frame.action(game.player, "Run")
    assert frame.id_held(run) and frame.id_pressed(run) and frame.id_axis(run) == -1
    assert frame.vector(game.player, "Run", "Jump") == tact.Vector(-1, 0)
    assert frame.down_us(game.player, "Run") == frame.info.interval_us == 10_000
    assert [(edge.action, edge.phase) for edge in frame.edges(game.player, "Jump")] == [
        ("Jump", tact.Phase.PRESS), ("Jump", tact.Phase.RELEASE)]
    assert frame.last_used(game.player) is tact.DeviceKind.KEYBOARD


def test_bindings_can_be_a_list_as_in_a_file() -> None:
    assert tact.Map({"Jump": ["KEY_A", "PAD_SOUTH"]}).bindings("Jump") == ["KEY_A", "PAD_SOUTH"]


def test_command_is_copied_with_a_games_state(game: Game) -> None:
    state = {"last": tact.Command(game.map)}
    saved = copy.deepcopy(state)
    state["last"].set_axis("Run", 1)
    assert saved["last"] == tact.Command(game.map) != state["last"]


def test_field_takes_the_keyboard_inside_a_with_block(game: Game) -> None:
    field = tact.Field("né")
    with game.input.begin_editing() as lease:
        for key in "KEY_SPACE", "KEY_X", "KEY_BACKSPACE", "KEY_ENTER":
            game.keyboard.tap(key)
        frame = game.input.update()
        assert tact.EditResult.ENTER in field.edit(frame, lease)
        assert (field.text, field.cursor, frame.text()) == ("né ", 3, " x")
        assert not frame.typed(tact.control("KEY_F5"), game.player)
        assert frame.typed("KEY_BACKSPACE") and not frame.pressed(game.player, "Jump")
        assert frame.records(lease)[0].type is tact.RecordType.KEY
    game.keyboard.tap("KEY_SPACE")
    assert game.input.update().pressed(game.player, "Jump")


def test_pad_is_listed_prompts_and_gets_rumble_lights_and_forces(game: Game) -> None:
    with game.input.virtual_add(tact.DeviceKind.PAD, name="Pâd", forces=0xff,
                                device_flags=tact.DeviceFlags.HAS_LIGHT) as pad:
        pad.battery(40)
        pad.tap("PAD_SOUTH")
        pad.finger(1, tact.Phase.PRESS, 0.25, 0.5)
        frame = game.input.update()
        device = game.input.device_by_id(frame.pressed_by(game.player, "Jump"))
        assert device and (device.name, device.battery, device.player) == ("Pâd", 40, 1)
        assert tact.DeviceFlags.VIRTUAL in device.flags and device in game.input.devices()
        assert frame.touchpad_fingers()[0].x == 0.25
        prompt = game.player.prompt("Jump")
        assert prompt and prompt.binding == "PAD_SOUTH"

        force = tact.Force(tact.ForceType.CONSTANT, strength=0.5)
        game.input.rumble_player(1, 1, 0.5, 100)
        game.input.set_light(1, 0x123456)
        game.input.play_force(device.id, 2, force)
        assert game.input.next_rumble() == tact.Rumble(pad.handle, 1, 0.5, 100)
        assert game.input.next_rumble() is None
        assert game.input.next_light() == tact.Light(pad.handle, 1, 0x123456)
        assert game.input.next_force() == tact.ForceChange(pad.handle, 2, force)
    assert tact.PlayerFlags.LOST_DEVICE in game.input.update().player_state(1)


def test_scan_comes_whole(game: Game) -> None:
    game.input.capture(tact.Channel.SCANS)
    scanner = game.input.virtual_add(tact.DeviceKind.KEYBOARD,
                                     device_flags=tact.DeviceFlags.IS_SCANNER)
    for key in "KEY_4", "KEY_2", "KEY_ENTER":
        scanner.tap(key)
    assert game.input.update().scans() == ["42"]


def test_pointer_is_blocked_over_the_games_panels(game: Game) -> None:
    game.input.set_viewport(200, 100)
    game.input.set_blockers([tact.Rect(0, 0, 100, 100)])
    game.input.virtual_add(tact.DeviceKind.MOUSE).move_pointer(0.25, 0.5, 3, 4)
    frame = game.input.update()
    assert frame.pointer() == tact.Pointer(50, 50, 3, 4) and frame.pointer_blocked()


def test_rebinding_changes_the_map_which_saves_and_loads(game: Game, tmp_path: Path) -> None:
    defaults = game.map.copy()
    with tact.Rebinding(game.player, game.map, "Jump") as rebinding:
        game.keyboard.tap("KEY_D")
        assert rebinding.update(game.input.update()) is tact.RebindState.CONFLICT
        assert (rebinding.binding, rebinding.conflict) == ("KEY_D", "Run")
        assert rebinding.resolve(tact.RebindAnswer.KEEP_BOTH) is tact.RebindState.DONE
    game.map.save_changes(defaults, tmp_path / "saved.json")
    defaults.load_changes(tmp_path / "saved.json")
    assert defaults.bindings("Jump") == ["KEY_D", "PAD_SOUTH"]
    assert defaults.conflicts("KEY_D") == ["Jump", "Run"]


def test_map_has_options_and_settings() -> None:
    map = tact.Map()
    map.define("Run", "KEY_D, -KEY_A", opposed="last", hold_ms=400)
    map.axis_steps = 8
    assert (map.option("Run", "opposed"), map.option("Run", "hold_ms")) == (tact.Opposed.LAST, 400)
    assert map.option("Run", "dead_zone") is None and map.copy().axis_steps == 8
    assert map.actions() == ["Run", tact.UI_CLICK] and "Run" in map and "Fly" not in map


def test_wide_command_crosses_a_network_and_a_queue(game: Game) -> None:
    game.map.wide = True
    for number in range(100):
        game.map.define(f"Skill{number}", "KEY_1")
    game.player.remap(game.map)
    game.input.set_tick_rate(60)
    game.keyboard.press("KEY_1")
    game.input.advance(20_000)
    game.input.update()
    assert game.input.next_tick() and not game.input.next_tick()
    queue = tact.Queue(game.map)
    assert queue.push(tact.Command.decode(game.map, game.player.command().encode()))
    assert queue.pop().pressed("Skill99")
    assert queue.pop().flags == tact.CommandFlags.REPEATED


def test_history_names_the_tick_of_a_wrong_prediction(game: Game) -> None:
    history, first = tact.History(game.map), tact.Command(game.map)
    first.set_axis("Run", 0.25)
    history.add(first)
    second = first.predict()
    assert history.get(1) == second and history.rollback() is None
    second.set_axis("Jump", 1)
    history.add(second)
    assert history.rollback() == 1 and history.get(1).axis("Run") == pytest.approx(0.25)


def test_recording_plays_back_with_no_devices(game: Game, tmp_path: Path) -> None:
    def read(input: tact.Connection, player: tact.Context) -> object:
        frame = input.update()
        input.begin_tick()
        return frame.action(player, "Jump"), frame.text(), player.command().encode()

    live = []
    game.input.capture(tact.Channel.TEXT)
    game.input.start_recording(tmp_path / "bug")
    for key in "KEY_SPACE", "KEY_D", "KEY_A":
        game.keyboard.press(key)
        game.input.advance(16000)
        live.append(read(game.input, game.player))
    game.input.stop_recording()
    with tact.LocalConnection() as input:
        player = input.attach(game.map)
        input.play_recording(tmp_path / "bug")
        assert [read(input, player) for _ in live] == live
        assert not input.update().info.played_back


def test_packet_carries_several_commands(game: Game) -> None:
    commands = [tact.Command(game.map, tick) for tick in range(3)]
    commands[1].set_axis("Run", 0.5)
    decoded = tact.decode_packet(game.map, tact.encode_packet(commands))
    assert decoded == commands and [command.tick for command in decoded] == [0, 1, 2]
    assert decoded[1].axis("Run") == 0.5


def test_command_from_before_a_remap_is_read_with_its_own_map(game: Game) -> None:
    game.keyboard.press("KEY_SPACE")
    game.input.update()
    game.input.begin_tick()
    game.player.remap(tact.Map({"Fire": "KEY_F", "Jump": "KEY_SPACE"}))
    assert game.player.command().pressed("Jump")
    assert game.player.command().map.actions() == game.map.actions()
    game.input.update()
    game.input.begin_tick()
    assert game.player.command().held("Jump")
    assert game.player.command().map.actions()[:2] == ["Fire", "Jump"]


def test_vector_reads_every_slot_of_a_wide_map() -> None:
    map = tact.Map({f"Action {number}": "KEY_A" for number in range(40)})
    map.wide = True
    command = tact.Command(map)
    command.set_axis("Action 0", 1)
    command.set_axis("Action 39", -1)
    vector = command.vector("Action 0", "Action 39")
    assert (vector.x, vector.y) == pytest.approx((0.5 ** 0.5, -0.5 ** 0.5))


def test_step_is_scaled_by_the_part_of_the_frame_that_a_key_was_down(game: Game) -> None:
    game.input.advance(3000)
    game.keyboard.press("KEY_SPACE")
    game.input.advance(1000)
    frame = game.input.update()
    assert frame.scale_step(game.player, "Jump", 8) == pytest.approx(2) and not frame.idle
