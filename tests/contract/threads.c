/* Requests and retained frames on other threads, while the game's own thread updates. */
#include <pthread.h>
#include <stdatomic.h>

#include "tests/support/rig.h"

#define TAPS 300

static atomic_bool done;
static struct tact_frame *_Atomic handed_over;
static atomic_uint presses_seen;

static void *make_requests(UNUSED void *data)
{
	struct tact_map *map = tact_map_create();

	for (unsigned round = 0; !done && round < 200; round++) {
		tact_context context = tact_attach(rig.game, map, NULL);
		tact_lease lease = tact_lease_keyboard(rig.game, round, TACT_LEASE_PASS);

		tact_map_define(map, round % 2 ? "Odd" : "Even", "KEY_SPACE");
		tact_remap(rig.game, context, map);
		tact_remap(rig.game, rig.player, rig.map);
		tact_set_blockers(rig.game, &(struct tact_rect){ 0, 0, (float)round, 1 }, 1);
		tact_context_state(rig.game, context);
		tact_release(rig.game, lease);
		tact_detach(rig.game, context);
		sched_yield();
	}
	tact_map_destroy(map);
	return NULL;
}

static void *read_frames(UNUSED void *data)
{
	while (!done || handed_over) {
		struct tact_frame *frame = atomic_exchange(&handed_over, NULL);

		if (frame)
			presses_seen += tact_action(frame, rig.player, "Jump").presses;
		tact_frame_release(frame);
		sched_yield();
	}
	return NULL;
}

BOTH_TESTS(requests_and_retained_frames_work_on_any_thread)
{
	pthread_t threads[3];
	unsigned ticked = 0;

	done = false;
	presses_seen = 0;
	define("Jump", "KEY_SPACE");
	update();
	for (size_t i = 0; i < LENGTH(threads); i++)
		assert_int_equal(
			pthread_create(&threads[i], NULL, i ? make_requests : read_frames, NULL),
			0);
	for (int i = 0; i < TAPS; i++) {
		tact_virtual_control(rig.game, rig.keyboard, KEY_SPACE, 1);
		tact_virtual_control(rig.game, rig.keyboard, KEY_SPACE, 0);
		tact_sync(rig.game, TEST_TIMEOUT_MS);

		struct tact_frame *frame = tact_frame_retain(tact_update(rig.game));

		while (handed_over)
			sched_yield();
		handed_over = frame;
		tact_begin_tick(rig.game);
		ticked += commanded("Jump").presses;
	}
	done = true;
	for (size_t i = 0; i < LENGTH(threads); i++)
		pthread_join(threads[i], NULL);
	assert_int_equal(presses_seen, TAPS);
	assert_int_equal(ticked, TAPS);
}

static void *feed_window_events(void *input)
{
	int keyboard = tact_virtual_add(input, TACT_DEVICE_KEYBOARD, NULL);
	int mouse = tact_virtual_add(input, TACT_DEVICE_MOUSE, NULL);
	struct tact_vector warp;

	for (uint32_t i = 0; i < TAPS; i++) {
		tact_set_viewport(input, 800 + i, 600);
		tact_local_follow_grab(input, i % 2);
		tact_local_next_warp(input, &warp);
		tact_virtual_control(input, keyboard, KEY_SPACE, 1);
		tact_local_move_pointer(input, mouse, 0.5F, 0.5F, 2, 0);
		tact_virtual_control(input, keyboard, KEY_SPACE, 0);
		sched_yield();
	}
	done = true;
	return NULL;
}

TEST(platforms_thread_feeds_while_the_simulations_thread_updates)
{
	struct tact *input = tact_local_create(
		&(struct tact_local_options){ .flags = TACT_LOCAL_POLLED | TACT_LOCAL_REAL_TIME });
	tact_context player = attach_one(input, "Jump", "KEY_SPACE", PLAIN_CONTEXT);
	int presses = 0, counts = 0;
	pthread_t platform;

	done = false;
	tact_update(input);
	assert_int_equal(pthread_create(&platform, NULL, feed_window_events, input), 0);
	for (bool is_last = false; !is_last; sched_yield()) {
		is_last = done;
		counts += tact_pointer(tact_update(input), player).dx;
		tact_begin_tick(input);
		presses += (int)tact_command(input, player).slots[1].presses;
	}
	pthread_join(platform, NULL);
	assert_int_equal(presses, TAPS);
	assert_int_equal(counts, 2 * TAPS);
	tact_disconnect(input);
}
