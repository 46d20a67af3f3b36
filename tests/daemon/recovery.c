/* Deaths of real processes: the daemon's, and its clients'. */
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/internals.h"
#include "tests/support/random.h"
#include "tests/support/rig.h"
#include "tests/support/usage.h"

static void await_status(struct tact *client, enum tact_status status)
{
	update_until(client, (rig.frame = frame, tact_status(client) == status));
}

static void restart_daemon(struct tact *first, struct tact *second)
{
	daemon_kill(SIGKILL);
	await_status(first, TACT_STATUS_NO_DAEMON);
	await_status(second, TACT_STATUS_NO_DAEMON);
	daemon_start(NULL);
}

DAEMON_TEST(dead_daemon_cancels_all_that_is_held)
{
	define("Charge", "KEY_SPACE");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	press(KEY_SPACE);
	touch(0, TACT_PHASE_PRESS, 0.5F, 0.5F);
	update();
	tact_begin_tick(rig.game);
	daemon_kill(SIGKILL);

	/* Any update that comes 100 ms after the death must know of it, with no wait to wake it. */
	for (uint64_t until_us = clock_deadline_us(100);
	     tact_status(rig.game) == TACT_STATUS_FOCUSED;) {
		assert_true(tact_frame_info(rig.frame).time_us < until_us);
		rig.frame = tact_update(rig.game);
	}
	tact_begin_tick(rig.game);
	assert_action("Charge", "-1 !1");
	assert_commanded("Charge", "-1 !1");
	assert_string_equal(records(), "!KEY_SPACE !touch !BTN_LEFT");
	assert_null(tact_contact(rig.frame, 0));
	assert_int_equal(tact_context_state(rig.game, rig.player), TACT_CONTEXT_PENDING);
}

DAEMON_TEST(reconnecting_restores_contexts_leases_and_the_pointer_on_the_same_fd)
{
	int fd = tact_fd(rig.game);
	tact_lease field = tact_begin_editing(rig.game, 7),
		   coin = tact_reserve(rig.game, "KEY_5", 0);

	define("Jump", "KEY_SPACE, PAD_SOUTH, BTN_LEFT");
	tact_set_viewport(rig.game, 800, 480);
	tact_set_blockers(rig.game, &(struct tact_rect){ 0, 0, 50, 50 }, 1);
	tact_warp_pointer(rig.game, 10, 20);
	update();
	restart_daemon(rig.game, rig.game);
	await_status(rig.game, TACT_STATUS_FOCUSED);
	tap(KEY_SPACE);
	tap(KEY_5);
	tap(BTN_LEFT);
	tap(TACT_PAD_SOUTH);
	update();
	assert_action("Jump", "+1 -1");
	assert_int_equal(tact_next_lease_record(rig.frame, field, NULL)->target, 7);
	assert_string_equal(text_of(rig.player), " ");
	assert_int_equal(tact_reserved(rig.frame, coin), 1);
	assert_near(tact_pointer(rig.frame, rig.player).y, 20);
	assert_int_equal(tact_context_state(rig.game, rig.player), TACT_CONTEXT_LIVE);
	assert_int_equal(tact_fd(rig.game), fd);
}

DAEMON_TEST(seat_goes_back_to_the_game_though_its_launcher_reconnects_first)
{
	struct tact *game = join(false);

	tact_pin_seat(rig.game, true);
	tact_hand_seat_to_client(rig.game, tact_client_id(game));
	update_of(game);
	update();
	restart_daemon(rig.game, game);
	await_status(rig.game, TACT_STATUS_RESTORING);
	await_status(game, TACT_STATUS_FOCUSED);
	await_status(rig.game, TACT_STATUS_SEAT_TAKEN);
}

DAEMON_TEST(launcher_waits_no_longer_once_the_game_has_returned_and_left)
{
	struct tact *game = join(false);

	tact_request_seat(game, NULL);
	update_of(game);
	update();
	restart_daemon(rig.game, game);
	await_status(game, TACT_STATUS_FOCUSED);
	await_status(rig.game, TACT_STATUS_SEAT_TAKEN);
	tact_release_seat(game);
	update_until(rig.game, tact_status(rig.game) != TACT_STATUS_SEAT_TAKEN);
	assert_int_equal(tact_status(rig.game), TACT_STATUS_FOCUSED);
}

DAEMON_TEST(launcher_gets_the_seat_if_the_game_does_not_return)
{
	struct tact *game = tact_connect("game", 0);

	await_status(rig.game, TACT_STATUS_SEAT_TAKEN);
	restart_daemon(rig.game, game);
	tact_disconnect(game);
	await_status(rig.game, TACT_STATUS_FOCUSED);
}

TEST(game_may_start_first_and_its_ticks_go_on_meanwhile)
{
	daemon_set_environment();

	struct tact *game = tact_connect("early", 0);
	tact_context context = attach_one(game, "Jump", "KEY_SPACE", PLAIN_CONTEXT);

	tact_set_tick_rate(game, 200, 1);
	for (int ticks = 0; ticks < 3; ticks += tact_next_tick(game)) {
		assert_int_equal(tact_wait(game, TEST_TIMEOUT_MS), 1);
		tact_update(game);
	}
	assert_int_equal(tact_command(game, context).sequence, 3);
	assert_contains(tact_status_text(game), "not running; start it with the same TACT_SOCKET");
	daemon_start(NULL);
	await_status(game, TACT_STATUS_FOCUSED);
	tact_disconnect(game);
	assert_int_equal(daemon_stop(), 0);
}

/* A game in its own process, which takes the seat and runs until it is killed. */
static pid_t start_game(void)
{
	pid_t pid = fork();

	assert_true(pid >= 0);
	if (pid == 0) {
		struct tact *game = tact_connect("game", TACT_NO_SEAT);

		prctl(PR_SET_PDEATHSIG, SIGKILL);
		tact_attach(game, rig.map, NULL);
		tact_begin_editing(game, 1);
		tact_request_seat(game, NULL);
		for (;; tact_wait(game, -1))
			tact_update(game);
	}
	await_status(rig.game, TACT_STATUS_SEAT_TAKEN);
	return pid;
}

DAEMON_TEST(launchers_ring_has_no_trace_of_the_game_and_a_kill_gives_it_no_press)
{
	struct tact *feeder = tact_connect("feeder", TACT_CONTROL | TACT_NO_SEAT);

	define("Jump", "KEY_SPACE, PAD_SOUTH");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);

	pid_t game = start_game();

	update();

	const struct ring *ring = internal_reader(rig.game)->ring;
	struct ring *before = malloc(sizeof(*ring));
	int device = tact_virtual_add(feeder, TACT_DEVICE_KEYBOARD, NULL);

	memcpy(before, ring, sizeof(*ring));
	tact_virtual_text(feeder, device, "secret");
	tact_virtual_motion(feeder, device, 5, 5);
	tact_virtual_scroll(feeder, device, 1, 0);
	tact_virtual_touch(feeder, device, 0, TACT_PHASE_PRESS, 0.5F, 0.5F);
	tact_virtual_control(feeder, device, TACT_PAD_SOUTH, 1);
	tact_virtual_control(feeder, device, KEY_SPACE, 1);
	assert_int_equal(tact_sync(feeder, TEST_TIMEOUT_MS), 0);
	assert_memory_equal(before, ring, sizeof(*ring));

	kill(game, SIGKILL);
	assert_int_equal(waitpid(game, NULL, 0), game);
	await_status(rig.game, TACT_STATUS_FOCUSED);
	assert_action("Jump", "held");
	assert_action(TACT_UI_CLICK, "");
	assert_string_equal(records(), "");
	tact_disconnect(feeder);
	free(before);
}

static unsigned presses, releases;

static void count_edges(const struct tact_frame *frame)
{
	rig.frame = frame;
	presses += action("Any").presses;
	releases += action("Any").releases;
}

static bool has_died(pid_t pid)
{
	siginfo_t info = { 0 };

	assert_int_equal(waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT), 0);
	return info.si_pid;
}

/* Another process does the killing, on a cue, so that the input never pauses for it. */
static void play_until_killed(pid_t victim, uint64_t *seed)
{
	uint32_t cue_at = 1 + random_below(seed, 200), delay_us = random_below(seed, 2000);
	uint64_t keys = random_below(seed, UINT32_MAX);
	int cue = eventfd(0, EFD_CLOEXEC);
	pid_t killer = fork();

	assert_true(cue >= 0 && killer >= 0);
	if (killer == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		eventfd_read(cue, &(eventfd_t){ 0 });
		usleep(delay_us);
		_exit(kill(victim, SIGKILL));
	}
	for (uint32_t sent = 0; !has_died(victim); sent++) {
		uint32_t key = KEY_Q + random_below(&keys, 4);

		if (sent == cue_at)
			assert_int_equal(eventfd_write(cue, 1), 0);
		tact_virtual_control(rig.game, rig.keyboard, key, (float)random_below(&keys, 2));
		if (sent % 50 == 0)
			count_edges(tact_update(rig.game));
	}
	assert_int_equal(waitpid(killer, NULL, 0), killer);
	close(cue);
}

static void kill_daemon_under_input(uint64_t *seed)
{
	play_until_killed(daemon_pid(), seed);
	update_until(rig.game,
		     (count_edges(frame), tact_status(rig.game) == TACT_STATUS_NO_DAEMON));
	assert_false(action("Any").held);
	assert_int_equal(presses, releases);
	daemon_start(NULL);
}

static void kill_game_under_input(uint64_t *seed)
{
	pid_t game = start_game();

	play_until_killed(game, seed);
	assert_int_equal(waitpid(game, NULL, 0), game);
}

/* The seat is back, nothing is held once the keys are up, and a new tap is heard. */
static void assert_recovered(void)
{
	update_until(rig.game, (count_edges(frame), tact_status(rig.game) == TACT_STATUS_FOCUSED));
	for (uint32_t key = KEY_Q; key <= KEY_R; key++)
		release(key);
	count_edges(update());
	assert_false(action("Any").held);
	assert_int_equal(presses, releases);
	tap(KEY_Q);
	update();
	assert_action("Any", "+1 -1");
}

static void assert_outlives(pid_t survivor, void (*kill_under_input)(uint64_t *seed))
{
	long descriptors = count_descriptors(survivor), rings = count_shared_mappings(survivor);
	long kib = status_number(survivor, "RssAnon:");
	uint64_t seed = 7;

	presses = releases = 0;
	define("Any", "KEY_Q, KEY_W, KEY_E, KEY_R");
	update();
	for (unsigned round = 0; round < rounds(10, 100); round++) {
		kill_under_input(&seed);
		assert_recovered();
		await_descriptors(survivor, descriptors);
		assert_int_equal(count_shared_mappings(survivor), rings);
		assert_memory_near(survivor, kib);
	}
	print_message("# the survivor's own memory: %ld KiB before, %ld KiB after\n", kib,
		      status_number(survivor, "RssAnon:"));
}

DAEMON_TEST(game_outlives_daemons_killed_under_input_with_nothing_held_or_leaked)
{
	assert_outlives(getpid(), kill_daemon_under_input);
	assert_true(presses > 0);
}

DAEMON_TEST(daemon_outlives_games_killed_under_input_with_nothing_held_or_leaked)
{
	assert_outlives(daemon_pid(), kill_game_under_input);
}

DAEMON_TEST(pinned_game_that_was_busy_during_a_restart_gets_the_seat_back)
{
	struct tact *game = join(false);

	tact_pin_seat(rig.game, true);
	tact_hand_seat_to_client(rig.game, tact_client_id(game));
	update_of(game);
	update();
	restart_daemon(rig.game, rig.game);
	await_status(rig.game, TACT_STATUS_FOCUSED);
	await_status(game, TACT_STATUS_NO_DAEMON);
	await_status(game, TACT_STATUS_FOCUSED);
}

DAEMON_TEST(restart_does_not_undo_the_emergency_chord)
{
	press(KEY_LEFTCTRL);
	press(KEY_LEFTALT);
	press(KEY_BACKSPACE);
	update();
	restart_daemon(rig.game, rig.game);
	await_status(rig.game, TACT_STATUS_NOT_REQUESTED);
	update();
	assert_int_equal(tact_status(rig.game), TACT_STATUS_NOT_REQUESTED);
}

DAEMON_TEST(dead_daemon_leaves_no_phantom_key_and_no_endless_listener)
{
	tact_lease field = tact_begin_editing(rig.game, 1);
	char binding[TACT_BINDING_SIZE];

	press(KEY_ENTER);
	tact_release(rig.game, field);
	release(KEY_ENTER);
	update();
	daemon_kill(SIGKILL);
	await_status(rig.game, TACT_STATUS_NO_DAEMON);
	assert_string_equal(records(), "");

	tact_lease listener = tact_listen(rig.game, 0, 0);

	tact_release(rig.game, listener);
	assert_int_equal(tact_heard(tact_update(rig.game), listener, binding),
			 TACT_LISTEN_CANCELLED);
}

DAEMON_TEST(rebinding_times_out_with_no_daemon)
{
	define("Jump", "KEY_SPACE");
	daemon_kill(SIGKILL);
	await_status(rig.game, TACT_STATUS_NO_DAEMON);

	struct tact_rebinding *rebinding =
		tact_rebind_begin(rig.game, rig.player, rig.map, "Jump",
				  &(struct tact_rebind_options){ .timeout_ms = 20 });

	update_until(rig.game, tact_rebind_update(rebinding, frame) == TACT_REBIND_CANCELLED);
	tact_rebind_end(rebinding);
}
