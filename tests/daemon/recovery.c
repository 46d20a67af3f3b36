/* Deaths and stalls of real processes: the daemon's, and its clients'. */
#include "libclient/connection.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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

TEST(dead_daemon_cancels_all_that_is_held)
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

TEST(reconnecting_restores_contexts_leases_and_the_pointer_on_the_same_fd)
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

TEST(seat_goes_back_to_the_game_though_its_launcher_reconnects_first)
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

TEST(launcher_gets_the_seat_if_the_game_does_not_return)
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

TEST(stopped_daemon_blocks_no_frame_request_or_connection)
{
	static struct tact_rect blockers[TACT_MAX_BLOCKERS];

	kill(daemon_pid(), SIGSTOP);
	waitpid(daemon_pid(), NULL, WUNTRACED);

	struct tact *late = tact_connect("late", TACT_NO_SEAT);

	/* Far more than the socket holds. */
	for (int i = 1; i <= 2000; i++) {
		blockers[0] = (struct tact_rect){ 0, 0, (float)i, (float)i };
		tact_set_blockers(rig.game, blockers, LENGTH(blockers));
		tact_update(rig.game);
		tact_update(late);
	}
	kill(daemon_pid(), SIGCONT);
	assert_int_equal(tact_status(late), TACT_STATUS_CONNECTING);
	await_status(late, TACT_STATUS_NOT_REQUESTED);
	assert_true(tact_pointer_blocked(update()));
	tact_disconnect(late);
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

static void kill_game(pid_t pid)
{
	kill(pid, SIGKILL);
	assert_int_equal(waitpid(pid, NULL, 0), pid);
}

TEST(launchers_ring_has_no_trace_of_the_game_and_a_kill_gives_it_no_press)
{
	struct tact *feeder = tact_connect("feeder", TACT_CONTROL | TACT_NO_SEAT);

	define("Jump", "KEY_SPACE, PAD_SOUTH");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);

	pid_t game = start_game();

	update();

	const struct ring *ring = rig.game->ring.ring;
	AUTO_FREE struct ring *before = malloc(sizeof(*ring));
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

	kill_game(game);
	await_status(rig.game, TACT_STATUS_FOCUSED);
	assert_action("Jump", "held");
	assert_action(TACT_UI_CLICK, "");
	assert_string_equal(records(), "");
	tact_disconnect(feeder);
}

TEST(stopped_client_gets_every_keystroke_in_order)
{
	static const uint32_t keys[] = { KEY_A, KEY_B, KEY_C, KEY_D, KEY_E };
	struct tact *stopped = join(false);
	size_t length;

	tact_capture(stopped, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	tact_request_seat(stopped, NULL);
	update_of(stopped);
	for (int i = 0; i < 1000; i++) {
		tact_virtual_control(rig.game, rig.keyboard, keys[i % 5], 1);
		tact_virtual_control(rig.game, rig.keyboard, keys[i % 5], 0);
		tact_virtual_motion(rig.game, rig.mouse, 1, 0);
	}

	const struct tact_frame *frame = update_of(stopped);
	const uint32_t *text = tact_text(frame, WHOLE_GAME, &length);

	assert_int_equal(length, 1000);
	for (size_t i = 0; i < length; i++)
		assert_int_equal(text[i], 'a' + i % 5);
	assert_int_equal(tact_pointer(frame, WHOLE_GAME).dx, 1000);
	assert_int_equal(tact_frame_info(frame).dropped, 0);
}

static void play_randomly(uint64_t *seed)
{
	for (uint32_t i = random_below(seed, 200); i > 0; i--)
		tact_virtual_control(rig.game, rig.keyboard, KEY_Q + random_below(seed, 4),
				     (float)random_below(seed, 2));
}

TEST(kills_at_random_moments_leave_nothing_held_and_the_seat_in_place)
{
	uint64_t seed = 7;
	long own_descriptors = count_descriptors(getpid()),
	     daemons = count_descriptors(daemon_pid());
	unsigned presses = 0, releases = 0;

	define("Any", "KEY_Q, KEY_W, KEY_E, KEY_R");
	for (unsigned round = 0; round < rounds(12, 200); round++) {
		if (round % 2) {
			/* Its own press is over before the game comes, so that all are counted. */
			tact_release_seat(rig.game);
			update();
			releases += action("Any").releases;
			tact_request_seat(rig.game, NULL);
			update();

			pid_t game = start_game();

			play_randomly(&seed);
			kill_game(game);
		} else {
			tap(KEY_Q);
			settle();
			play_randomly(&seed);
			daemon_start(NULL);
		}
		update_until(rig.game, (rig.frame = frame, presses += action("Any").presses,
					releases += action("Any").releases,
					tact_status(rig.game) == TACT_STATUS_FOCUSED &&
						!tact_sync(rig.game, TEST_TIMEOUT_MS)));
		for (uint32_t key = KEY_Q; key <= KEY_R; key++)
			release(key);
		update();
		presses += action("Any").presses;
		releases += action("Any").releases;
		assert_false(action("Any").held);
		assert_int_equal(presses, releases);
		await_descriptors(daemon_pid(), daemons);
	}
	assert_true(presses > 0);
	assert_int_equal(count_descriptors(getpid()), own_descriptors);
}

static void pump(unsigned events, uint64_t totals[4])
{
	for (unsigned sent = 0; sent < events; sent += 4) {
		tact_virtual_control(rig.game, rig.keyboard, KEY_A, 1);
		tact_virtual_motion(rig.game, rig.mouse, 2, 0);
		tact_virtual_control(rig.game, rig.keyboard, KEY_A, 0);
		tact_virtual_motion(rig.game, rig.mouse, -1, 0);
		if (sent % 400 && sent + 4 < events)
			continue;

		size_t length;

		rig.frame = sent + 4 < events ? tact_update(rig.game) : update();
		tact_text(rig.frame, rig.player, &length);
		tact_begin_tick(rig.game);
		totals[0] += action("Left").presses;
		totals[1] += commanded("Left").releases;
		totals[2] += length;
		totals[3] += (uint64_t)tact_pointer(rig.frame, rig.player).dx;
	}
}

TEST(soak_has_exact_totals_and_flat_memory)
{
	unsigned events = rounds(200000, 10000000);
	uint64_t totals[4] = { 0 };

	define("Left", "KEY_A");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	update();
	pump(events / 10, totals);

	long early_kib = status_number(daemon_pid(), "RssAnon:");

	pump(events - events / 10, totals);
	for (size_t i = 0; i < LENGTH(totals); i++)
		assert_int_equal(totals[i], events / 4);
	print_message("# the daemon's own memory: %ld KiB early, %ld KiB at the end\n", early_kib,
		      status_number(daemon_pid(), "RssAnon:"));
	assert_memory_near(daemon_pid(), early_kib);
}

TEST(pinned_game_that_was_busy_during_a_restart_gets_the_seat_back)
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

TEST(restart_does_not_undo_the_emergency_chord)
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

TEST(dead_daemon_leaves_no_phantom_key_and_no_endless_listener)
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		daemon_test(dead_daemon_cancels_all_that_is_held),
		daemon_test(reconnecting_restores_contexts_leases_and_the_pointer_on_the_same_fd),
		daemon_test(seat_goes_back_to_the_game_though_its_launcher_reconnects_first),
		daemon_test(launcher_gets_the_seat_if_the_game_does_not_return),
		cmocka_unit_test(game_may_start_first_and_its_ticks_go_on_meanwhile),
		daemon_test(stopped_daemon_blocks_no_frame_request_or_connection),
		daemon_test(launchers_ring_has_no_trace_of_the_game_and_a_kill_gives_it_no_press),
		daemon_test(stopped_client_gets_every_keystroke_in_order),
		daemon_test(kills_at_random_moments_leave_nothing_held_and_the_seat_in_place),
		daemon_test(soak_has_exact_totals_and_flat_memory),
		daemon_test(pinned_game_that_was_busy_during_a_restart_gets_the_seat_back),
		daemon_test(restart_does_not_undo_the_emergency_chord),
		daemon_test(dead_daemon_leaves_no_phantom_key_and_no_endless_listener),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
