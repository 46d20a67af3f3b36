/* Real hardware, recorded by other people, from the folder that TACT_RECORDINGS names. */
#include <SDL.h>
#include <evemu.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "tests/kernel/rig.h"

#define EVERYTHING                                                                      \
	"BTN_LEFT; BTN_RIGHT; KEY_C; KEY_LEFTCTRL; PAD_EAST; PAD_LEFT_X; PAD_RIGHT_Y; " \
	"PAD_DPAD_UP, PAD_DPAD_DOWN, PAD_DPAD_LEFT, PAD_DPAD_RIGHT"

static char last_reader[16];

static const char *path_of(const char *name, const char *extension)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s%s", getenv("TACT_RECORDINGS"), name, extension);
	return path;
}

/* With the recorded gaps, up to a limit, and a wait for the daemon often enough for its buffer. */
static void play(struct gadget *gadget, const char *path)
{
	FILE *file = fopen(path, "re");
	struct input_event event;
	uint64_t last_ms = 0;
	size_t unread = 0;

	assert_non_null(file);
	while (evemu_read_event(file, &event) > 0) {
		uint64_t time_ms = (uint64_t)event.input_event_sec * 1000 +
				   (uint64_t)event.input_event_usec / 1000;

		if (time_ms > last_ms && !libevdev_event_is_type(&event, EV_REL))
			pause_ms((uint32_t)MIN(time_ms - last_ms, 20));
		last_ms = time_ms;
		put_event(gadget, event.type, event.code, event.value);
		if (++unread > 30 && event.type == EV_SYN) {
			games_sync();
			unread = 0;
		}
	}
	fclose(file);
	settle();
}

/* Plays a recording into a new game, unplugs it, and checks that nothing is left down. */
static struct game *replay(const char *name, bool is_split, const char *kind)
{
	games_stop();

	struct game *game = game_start(EVERYTHING, 0);
	struct gadget *gadget =
		await_gadget(gadget_from_recording(path_of(name, is_split ? ".desc" : ".evemu")));

	assert_string_equal(node_status(gadget, "kind"), kind);
	snprintf(last_reader, sizeof(last_reader), "%s", node_status(gadget, "reader"));
	play(gadget, path_of(name, is_split ? ".events" : ".evemu"));
	unplug(gadget);
	settle();
	for (size_t slot = 0; slot < LENGTH(game->frames); slot++) {
		assert_false(game->frames[slot].held);
		assert_int_equal(game->frames[slot].presses, game->frames[slot].releases);
	}
	assert_int_equal(game->contact_count, 0);
	assert_false(game->overflowed);
	return game;
}

KERNEL_TEST(keyboards_and_mice_give_their_counts)
{
	daemon_start("");

	struct game *game = replay("logitech-k400plus", false, "keyboard");

	assert_string_equal(last_reader, "libinput");
	assert_string_equal(game->text, "");
	assert_int_equal(heard(game, "KEY_C").presses, 1);

	game = replay("logitech-ultrathin-touch", false, "mouse");
	assert_edges(heard(game, "BTN_LEFT"), 4, 4, 0);
	assert_edges(heard(game, "BTN_RIGHT"), 2, 2, 0);
	assert_int_equal(game->pointer.dx, -319);
	assert_float_equal(game->pointer.wheel, -9, 0);

	assert_int_not_equal(replay("ibm-trackpoint", true, "mouse")->pointer.dx, 0);
	assert_int_not_equal(replay("saitek-rat5", true, "mouse")->pointer.dx, 0);
}

static size_t fingers_in(const char *name)
{
	return count_records(replay(name, false, "touchscreen"), TACT_RECORD_TOUCH, 0,
			     TACT_PHASE_PRESS);
}

KERNEL_TEST(panels_touchpads_and_pens_leave_nothing_stuck)
{
	daemon_start("tap-to-click = yes");
	assert_edges(*replay("atmel-maxtouch-fast-taps", false, "touchscreen")->frames, 9, 9, 0);
	assert_int_equal(fingers_in("atmel-maxtouch-4f-drag"), 4);
	assert_int_equal(fingers_in("ep0430m09-2f-scroll"), 2);
	replay("alps-glidepoint-2f-tap", false, "touchpad");
	replay("elantech-samsung", false, "touchpad");
	assert_string_equal(last_reader, "libinput");
	assert_true(count_records(replay("uclogic-wp5540u-pen", false, "tablet"),
				  TACT_RECORD_POINTER, 0, 0) > 0);
}

KERNEL_TEST(pads_and_remotes_give_their_counts)
{
	daemon_start("dead-zone = 0"); /* the recorded sticks only tremble */

	struct game *game = replay("madcatz-xbox360", false, "pad");

	assert_edges(heard(game, "PAD_EAST"), 1, 1, 0);
	assert_true(heard(game, "PAD_LEFT_X").most > heard(game, "PAD_LEFT_X").least);
	assert_true(heard(game, "PAD_RIGHT_Y").most > heard(game, "PAD_RIGHT_Y").least);
	assert_true(
		heard(game, "PAD_DPAD_UP, PAD_DPAD_DOWN, PAD_DPAD_LEFT, PAD_DPAD_RIGHT").presses >
		0);

	game = replay("wiimote", true, "keyboard");
	assert_true(count_records(game, TACT_RECORD_BUTTON, 0, TACT_PHASE_PRESS) > 0);
	tap(await_gadget(gadget_from_recording(path_of("ite8708-cir", ".desc"))), KEY_MUTE);
	await(count_records(game, TACT_RECORD_KEY, KEY_MUTE, 0) == 2);
}

/* tact's buttons and axes are in the same order as SDL's. */
static void compare(struct game *game, SDL_GameController *sdl, const char *after)
{
	settle();
	SDL_GameControllerUpdate();
	for (int i = 0; i < SDL_CONTROLLER_BUTTON_MAX; i++) {
		const char *name = tact_control_name((uint32_t)(TACT_PAD_SOUTH + i));

		if (heard(game, name).held != SDL_GameControllerGetButton(sdl, i))
			fail_msg("%s differs from SDL after %s", name, after);
	}
	for (int i = 0; i < SDL_CONTROLLER_AXIS_MAX; i++) {
		const char *name = tact_control_name((uint32_t)(TACT_PAD_LEFT_X + i));

		if (fabsf(heard(game, name).value -
			  (float)SDL_GameControllerGetAxis(sdl, i) / 32767) > 0.45F)
			fail_msg("%s differs from SDL after %s", name, after);
	}
}

static void compare_pad(struct game *game, const char *recording)
{
	struct gadget *gadget = gadget_from_recording(path_of(recording, ""));
	struct libevdev *evdev = NULL;
	int fd = open(gadget->node, O_RDONLY | O_CLOEXEC);

	await(node_is(gadget, "reader", "libevdev"));
	assert_int_equal(libevdev_new_from_fd(fd, &evdev), 0);
	setenv("SDL_JOYSTICK_DEVICE", gadget->node, 1);
	assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
	assert_true(SDL_GameControllerAddMappingsFromFile(path_of("gamecontrollerdb.txt", "")) > 0);

	SDL_GameController *sdl = SDL_GameControllerOpen(0);

	assert_non_null(sdl);
	for (uint16_t code = ABS_X; code <= ABS_HAT0Y; code++) {
		const struct input_absinfo *range = libevdev_get_abs_info(evdev, code);

		if (!range)
			continue;
		set(gadget, ABS(code), range->maximum);
		set(gadget, ABS(code), range->minimum);
	}
	for (uint16_t code = ABS_X; code <= ABS_HAT0Y; code++) {
		if (!libevdev_has_event_code(evdev, EV_ABS, code))
			continue;
		set(gadget, ABS(code), libevdev_get_abs_maximum(evdev, code));
		compare(game, sdl, libevdev_event_code_get_name(EV_ABS, code));
	}
	for (uint16_t code = 1; code <= KEY_MAX; code++) {
		if (!libevdev_has_event_code(evdev, EV_KEY, code))
			continue;
		set(gadget, code, 1);
		compare(game, sdl, libevdev_event_code_get_name(EV_KEY, code));
		set(gadget, code, 0);
	}
	SDL_Quit();
	libevdev_free(evdev);
	close(fd);
	unplug(gadget);
}

/* SDL can only read a pad that is not grabbed, and the daemon grabs none under a desktop. */
KERNEL_TEST(pad_names_agree_with_sdl)
{
	char settings[PATH_MAX + 32], bindings[1024] = "";

	for (uint32_t control = TACT_PAD_SOUTH; control <= TACT_PAD_RIGHT_TRIGGER; control++)
		if (tact_control_name(control))
			snprintf(bindings + strlen(bindings), 32, "%s;",
				 tact_control_name(control));
	snprintf(settings, sizeof(settings), "dead-zone = 0\nmappings = %s",
		 path_of("gamecontrollerdb.txt", ""));
	pretend_x11_is_in_front();
	daemon_start(settings);

	struct game *game = game_start(bindings, 0);

	assert_string_equal(status_of("/problems"), "{ }");
	assert_string_equal(status_of("/console/pad_mappings"), "734");
	compare_pad(game, "microsoft-xbox360.desc");
	compare_pad(game, "madcatz-xbox360.evemu");
	compare_pad(game, "sony-ps3.desc");
}
