/* Pads, joysticks and their players. */
#include <linux/uinput.h>
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/rig.h"

static uint32_t player_of_tap(struct game *game, struct gadget *gadget)
{
	game->record_count = 0;
	tap(gadget, BTN_SOUTH);
	settle();
	return last_record(game, TACT_RECORD_BUTTON, TACT_PHASE_PRESS)->player;
}

KERNEL_TEST(pad_reads_by_position_and_by_raw_code)
{
	daemon_start("");

	struct game *game = game_start(
		"PAD_NORTH; BTN_NORTH; PAD_LEFT_X; PAD_RIGHT_TRIGGER; PAD_DPAD_LEFT; ABS_HAT0X", 0);
	struct gadget *gadget = plug(pad);

	put(gadget, BTN_NORTH, 1);
	put(gadget, ABS(ABS_X), 2000);
	put(gadget, ABS(ABS_RZ), 255);
	set(gadget, ABS(ABS_HAT0X), -1);
	settle();
	assert_true(heard(game, "PAD_NORTH").held && heard(game, "BTN_NORTH").held);
	assert_true(heard(game, "PAD_DPAD_LEFT").held);
	assert_float_equal(heard(game, "ABS_HAT0X").value, -1, 0);
	assert_float_equal(heard(game, "PAD_RIGHT_TRIGGER").value, 1, 0);
	assert_float_equal(heard(game, "PAD_LEFT_X").value, 0, 0);
	set(gadget, ABS(ABS_X), -32768);
	await(heard(game, "PAD_LEFT_X").value == -1);
}

KERNEL_TEST(encoder_keeps_its_keys_buttons_and_stick)
{
	struct design encoder = joystick;

	encoder.all_keys = true;
	daemon_start("");

	struct game *game = game_start("KEY_5; BTN_TRIGGER; ABS_X", 0);
	struct gadget *gadget = plug(encoder);

	settle();
	assert_float_equal(heard(game, "ABS_X").value, 0, 0);
	tap(gadget, KEY_5);
	tap(gadget, BTN_TRIGGER);
	set(gadget, ABS(ABS_X), 255);
	await(heard(game, "ABS_X").value == 1);
	assert_edges(heard(game, "KEY_5"), 1, 1, 0);
	assert_edges(heard(game, "BTN_TRIGGER"), 1, 1, 0);
	assert_string_equal(game->text, "5");
	assert_string_equal(node_status(gadget, "kind"), "joystick");
}

KERNEL_TEST(real_coin_is_metered_once_and_outlasts_a_killed_daemon)
{
	const char *settings = "[device]\nkind = keyboard\nmeter = coin:KEY_5\ndebounce = 1000";

	daemon_start(settings);

	struct gadget *gadget = plug(keyboard);

	tap(gadget, KEY_5);
	tap(gadget, KEY_5);
	await(count_of(status_of("/tallies"), "\"presses\": 2"));
	await(strcmp(status_of("/meters_saved"), "true") == 0);
	set(gadget, KEY_5, 1);
	daemon_stop(SIGKILL);
	daemon_start(settings);
	await_gadget(gadget);
	assert_string_equal(status_of("/meters/0/total"), "1");
	assert_string_equal(status_of("/meters/0/virtual"), "0");
}

KERNEL_TEST(four_identical_pads_keep_their_ports_players)
{
	static const char *const ports[] = { "usb-1.1", "usb-1.2", "usb-1.3", "usb-1.4" };
	static const uint32_t second_order[] = { 3, 1, 4, 2 };
	struct gadget *pads[4];

	daemon_start("");
	for (size_t i = 0; i < 4; i++)
		plug(in_port(pad, ports[i]));
	daemon_stop(SIGTERM);
	gadgets_destroy();
	for (size_t i = 0; i < 4; i++)
		pads[i] = gadget_create(in_port(pad, ports[second_order[i] - 1]));
	daemon_start("");

	struct game *game = game_start("", 0);

	for (size_t i = 0; i < 4; i++)
		assert_int_equal(player_of_tap(game, await_gadget(pads[i])), second_order[i]);
}

KERNEL_TEST(sticks_of_one_adapter_keep_their_order)
{
	struct gadget *pads[4], *fillers[4];

	daemon_start("");
	for (size_t i = 0; i < 4; i++)
		plug(in_port(pad, "usb-2"));
	daemon_stop(SIGTERM);
	gadgets_destroy();

	/* Each takes the lowest event number that is free, so these get theirs in falling order. */
	for (size_t i = 0; i < 4; i++)
		fillers[i] = gadget_create(mouse);
	daemon_start("");
	for (size_t i = 0; i < 4; i++) {
		gadget_destroy(fillers[3 - i]);
		pads[i] = gadget_create(in_port(pad, "usb-2"));
	}
	shell("udevadm settle");
	for (int run = 0; run < 2; run++) {
		struct game *game = game_start("", 0);

		for (uint32_t i = 0; i < 4; i++) {
			await(node_is(pads[i], "kind", "pad"));
			assert_int_equal(player_of_tap(game, await_gadget(pads[i])), i + 1);
		}
		game_stop(game);
		daemon_stop(SIGTERM);
		daemon_start("");
	}
}

KERNEL_TEST(pad_that_drops_out_is_cancelled_and_returns_as_its_player)
{
	daemon_start("");

	struct game *game = game_start("PAD_SOUTH", 0);
	struct gadget *first = plug(in_port(pad, "left")), *second = plug(in_port(pad, "right"));

	set(first, BTN_SOUTH, 1);
	await(heard(game, "PAD_SOUTH").held);
	unplug(first);
	settle();
	assert_edges(heard(game, "PAD_SOUTH"), 1, 1, 1);
	assert_int_equal(last_record(game, TACT_RECORD_BUTTON, TACT_PHASE_CANCEL)->player, 1);
	assert_int_equal(player_of_tap(game, second), 2);
	assert_int_equal(player_of_tap(game, plug(in_port(pad, "left"))), 1);
}

KERNEL_TEST(assignment_lasts_and_a_damaged_file_is_set_aside)
{
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(in_port(pad, "left"));

	tact_assign_device(game->tact, (uint32_t)strtoul(node_status(gadget, "id"), NULL, 10), 7);
	await(node_is(gadget, "player", "7"));
	game_stop(game);
	daemon_stop(SIGTERM);
	daemon_start("");
	assert_string_equal(node_status(gadget, "player"), "7");

	daemon_stop(SIGTERM);
	shell("echo mine >" RIG_FOLDER "/players.json");
	daemon_start("");
	assert_string_equal(node_status(gadget, "player"), "1");
	assert_string_equal(shell("cat " RIG_FOLDER "/players.json.damaged-*"), "mine\n");
}

KERNEL_TEST(players_file_saved_with_a_byte_order_mark_still_counts)
{
	shell("printf '\\357\\273\\277%%s\\r\\n' '{\"version\": 1, \"devices\": [{\"player\": 5, "
	      "\"name\": \"Pad\", \"vendor\": 4617, \"product\": 1, \"serial\": \"\", "
	      "\"port\": \"left\", \"order\": 0, \"pad\": true}]}' >" RIG_FOLDER "/players.json");
	daemon_start("");
	assert_string_equal(node_status(plug(in_port(pad, "left")), "player"), "5");
}

KERNEL_TEST(one_player_can_have_a_pad_and_a_keyboard)
{
	daemon_start("[device]\nids = 1209:0001\nplayer = 2\n[device]\nport = right\nplayer = 2");

	struct game *game = game_start("PAD_SOUTH, KEY_A", 0);

	game->context =
		tact_attach(game->tact, game->map, &(struct tact_context_options){ .player = 2 });
	tap(plug(pad), BTN_SOUTH);
	tap(plug(in_port(keyboard, "right")), KEY_A);
	tap(plug(in_port(keyboard, "left")), KEY_A);
	settle();
	assert_edges(heard(game, "PAD_SOUTH, KEY_A"), 2, 2, 0);
}

KERNEL_TEST(only_the_seat_holder_hears_a_pad)
{
	daemon_start("");

	struct game *launcher = game_start("PAD_SOUTH", 0), *game = game_start("PAD_SOUTH", 0);
	struct gadget *gadget = plug(pad);

	tap(gadget, BTN_SOUTH);
	settle();
	assert_edges(heard(game, "PAD_SOUTH"), 1, 1, 0);
	assert_edges(heard(launcher, "PAD_SOUTH"), 0, 0, 0);
	game_stop(game);
	await(games_have_seat());
	tap(gadget, BTN_SOUTH);
	settle();
	assert_edges(heard(launcher, "PAD_SOUTH"), 1, 1, 0);
}

KERNEL_TEST(mapping_tied_to_a_port_beats_the_database)
{
	daemon_start_under(
		"env SDL_GAMECONTROLLERCONFIG=03000000091200000200000000000000,Known,a:b0", "");

	struct game *game = game_start("PAD_SOUTH", 0);
	struct gadget *left = plug(in_port(joystick, "left")),
		      *right = plug(in_port(joystick, "right"));

	daemon_reload("[device]\nport = right\nmapping = a:b1");
	await(node_is(right, "mapping", "settings") && node_is(right, "grabbed", "true"));
	tap(left, BTN_TRIGGER);
	tap(right, BTN_THUMB);
	tap(right, BTN_TRIGGER);
	settle();
	assert_edges(heard(game, "PAD_SOUTH"), 2, 2, 0);
	assert_string_equal(node_status(left, "mapping"), "Known");
	assert_string_equal(node_status(right, "player"), "2");
}

KERNEL_TEST(mappings_file_makes_a_joystick_a_pad_without_a_restart)
{
	daemon_start("");

	struct game *game = game_start("PAD_EAST", 0);
	struct gadget *stick = plug(joystick);

	shell("echo 03000000091200000200000000000000,Filed,b:b1 >" RIG_FOLDER "/pads.txt");
	daemon_reload("mappings = pads.txt");
	await(node_is(stick, "mapping", "Filed") && node_is(stick, "grabbed", "true"));
	tap(stick, BTN_THUMB);
	await(heard(game, "PAD_EAST").releases == 1);
}

static void bounce(struct gadget *gadget)
{
	struct input_event events[6] = { 0 };

	for (size_t i = 0; i < LENGTH(events); i += 2)
		events[i] =
			(struct input_event){ .type = EV_KEY, .code = BTN_SOUTH, .value = i != 2 };
	assert_int_equal(write(gadget->fd, events, sizeof(events)), sizeof(events));
	pause_ms(80);
	set(gadget, BTN_SOUTH, 0);
}

KERNEL_TEST(bouncing_switch_is_one_press_only_with_debounce)
{
	daemon_start("[device]\nport = worn\ndebounce = 50 ms");

	struct game *game = game_start("PAD_SOUTH", 0);

	bounce(plug(in_port(pad, "worn")));
	await(heard(game, "PAD_SOUTH").releases > 0);
	assert_edges(heard(game, "PAD_SOUTH"), 1, 1, 0);
	bounce(plug(pad));
	settle();
	assert_edges(heard(game, "PAD_SOUTH"), 3, 3, 0);
}

KERNEL_TEST(reserved_chord_reaches_the_launcher_past_a_stopped_game)
{
	daemon_start("");

	struct game *launcher = game_start("", TACT_CONTROL | TACT_NO_SEAT);
	struct gadget *gadget = plug(pad);
	pid_t game = spawn("exec " TACTCTL " watch >/dev/null");

	launcher->reservation = tact_reserve(launcher->tact, "PAD_BACK+PAD_START", 200);
	await(node_is(gadget, "grabbed", "true"));
	kill(game, SIGSTOP);
	settle();
	set(gadget, BTN_START, 1);
	set(gadget, BTN_SELECT, 1);
	await(launcher->reserved_count == 1);
}

struct motor {
	struct ff_effect effect;
	bool running;
};

/* Answers the kernel as a pad's driver would. */
static bool motor_runs(struct gadget *gadget, struct motor *motor)
{
	for (struct input_event event; read(gadget->fd, &event, sizeof(event)) > 0;) {
		struct uinput_ff_upload upload = { .request_id = (uint32_t)event.value };

		if (event.type == EV_FF)
			motor->running = event.value;
		if (event.type != EV_UINPUT || event.code != UI_FF_UPLOAD)
			continue;
		assert_int_equal(ioctl(gadget->fd, UI_BEGIN_FF_UPLOAD, &upload), 0);
		motor->effect = upload.effect;
		assert_int_equal(ioctl(gadget->fd, UI_END_FF_UPLOAD, &upload), 0);
	}
	return motor->running;
}

KERNEL_TEST(rumble_reaches_the_pad_and_stops_with_the_seat)
{
	struct design rumbling = pad;
	struct motor motor = { 0 };

	rumbling.rumbles = true;
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(rumbling);

	tact_rumble_player(game->tact, 1, 1, 0.25F, 60000);
	await(motor_runs(gadget, &motor));
	assert_int_equal(motor.effect.u.rumble.strong_magnitude, UINT16_MAX);
	assert_int_equal(motor.effect.u.rumble.weak_magnitude, 16384);
	assert_int_equal(motor.effect.replay.length, 60000);

	struct game *next = game_start("", 0);

	await(!motor_runs(gadget, &motor));
	tact_rumble_player(next->tact, 0, 0.5F, 0, 1000);
	await(motor_runs(gadget, &motor));
	game_stop(game);
	tact_release_seat(next->tact);
	await(!motor_runs(gadget, &motor));
}

static bool was_asked_to_upload(struct gadget *gadget, struct uinput_ff_upload *upload)
{
	for (struct input_event event; read(gadget->fd, &event, sizeof(event)) > 0;) {
		upload->request_id = (uint32_t)event.value;
		if (event.type == EV_UINPUT && event.code == UI_FF_UPLOAD)
			return true;
	}
	return false;
}

/* In one write, to overflow the buffer. SIGSTOP is no use: it too would wait for the upload. */
static void flood(struct gadget *gadget)
{
	static struct input_event events[20000];

	for (int i = 0; i < (int)LENGTH(events); i += 2)
		events[i] = (struct input_event){ .type = EV_ABS, .code = ABS_Y, .value = i };
	assert_int_equal(write(gadget->fd, events, sizeof(events)), sizeof(events));
}

/* The upload holds the lock that every ioctl on that pad needs, until it times out after 30 s. */
KERNEL_TEST(pad_that_never_answers_its_rumble_holds_up_no_other_motor_grab_or_input)
{
	struct design rumbling = pad;
	struct uinput_ff_upload upload = { 0 };
	struct motor motor = { 0 };

	rumbling.rumbles = true;
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *mute = plug(rumbling), *other = plug(rumbling), *keys = plug(keyboard);

	tact_rumble_player(game->tact, 1, 1, 1, 60000);
	await(was_asked_to_upload(mute, &upload));
	tact_rumble_player(game->tact, 2, 1, 1, 60000);
	await(motor_runs(other, &motor));
	game_stop(game);
	await(!motor_runs(other, &motor) && node_is(keys, "grabbed", "false"));
	game = game_start("KEY_A; PAD_SOUTH", 0);
	flood(mute);
	tap(plug(keyboard), KEY_A);
	await(heard(game, "KEY_A").releases == 1);

	/* That the upload can still be answered shows that nothing waited for it. */
	assert_int_equal(ioctl(mute->fd, UI_BEGIN_FF_UPLOAD, &upload), 0);
	assert_int_equal(ioctl(mute->fd, UI_END_FF_UPLOAD, &upload), 0);
	set(mute, BTN_SOUTH, 1);
	await(heard(game, "PAD_SOUTH").held);
}
