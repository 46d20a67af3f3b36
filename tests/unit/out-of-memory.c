/* One whole game, again and again, with each of its allocations failing in turn. */
#include <linux/input-event-codes.h>
#include <tact-local.h>

#include "tests/support/allocations.h"
#include "tests/support/internals.h"
#include "tests/support/test.h"

static void play(struct tact *game, const struct tact_map *map)
{
	static const uint32_t controls[] = { KEY_LEFTCTRL, KEY_S, KEY_SPACE, TACT_PAD_LEFT_X,
					     BTN_LEFT };
	tact_context context = tact_attach(game, map, NULL);
	int device = tact_virtual_add(game, TACT_DEVICE_PAD, NULL);
	unsigned presses = 0, releases = 0;

	tact_request_seat(game, NULL);
	tact_set_tick_rate(game, 60, 1);
	tact_capture(game, TACT_CAPTURE_EVENTS);
	tact_reserve(game, "KEY_5", 0);
	tact_set_blockers(game, &(struct tact_rect){ 0, 0, 9, 9 }, 1);
	for (int value = 1; value >= 0; value--) {
		for (size_t i = 0; i < LENGTH(controls); i++)
			tact_virtual_control(game, device, controls[i], (float)value);
		tact_remap(game, context, map);
		tact_local_advance(game, 20 * US_PER_MS);

		const struct tact_frame *frame = tact_update(game);

		presses += tact_action(frame, context, "Jump").presses;
		releases += tact_action(frame, context, "Jump").releases;
		assert_false(!value && tact_held(frame, context, "Jump"));
		tact_frame_release(tact_frame_retain(frame));
		tact_next_tick(game);
	}
	assert_int_equal(presses, releases);
	if (allocation_count < failing_allocation)
		assert_int_equal(presses, 1);
}

TEST(failed_allocation_never_crashes_leaks_or_leaves_a_key_held)
{
	for (failing_allocation = 1; allocation_count + 1 >= failing_allocation;
	     failing_allocation++) {
		allocation_count = 0;

		struct tact_map *map = tact_map_create();
		struct tact *game = internal_create((struct internal_options){ .rate_hz = 1000 });

		if (map && game) {
			tact_map_load(map, SOURCE_DIR "/tests/samples/bindings-1.json");
			play(game, map);
		}
		tact_disconnect(game);
		tact_map_destroy(map);
	}
	print_message("# %zu allocations failed in turn\n", (size_t)allocation_count);
	assert_true(allocation_count > 100);
}
