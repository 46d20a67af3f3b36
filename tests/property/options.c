/*
 * Random play under random mixes of options. The same story is told at two frame rates and tick
 * rates, and must come to the same totals.
 */
#include <math.h>
#include <stdio.h>

#include "tests/support/internals.h"
#include "tests/support/random.h"
#include "tests/support/rig.h"

#define SEEDS 300
#define ACTIONS 8
#define STEPS 160

struct totals {
	uint64_t presses, releases, cancels, repeats, press_times_us;
	double delta;
};

struct run {
	struct tact *game;
	struct tact_map *map;
	tact_context context;
	uint64_t now_us, frame_us, next_frame_us;
	bool down[ACTIONS];
	struct totals frames[ACTIONS], commands[ACTIONS];
};

static const char *const names[ACTIONS] = { "A", "B", "C", "D", "E", "F", "G", "Look" };

static void define_randomly(struct tact_map *map, uint64_t *seed)
{
	static const char *const bindings[] = {
		"KEY_A",
		"-KEY_D",
		"KEY_S",
		"KEY_A+KEY_S",
		"KEY_A+KEY_S+KEY_D",
		"PAD_SOUTH",
		"PAD_LEFT_X",
		"PAD_LEFT_X.NEG",
		"-PAD_LEFT_Y.POS",
		"PAD_LEFT_Y.INV",
		"PAD_SOUTH+PAD_LEFT_X",
		"PAD_LEFT_X.POS+PAD_SOUTH",
		"KEY_A>KEY_S",
		"KEY_D>KEY_D>KEY_A+KEY_S",
		"PAD_LEFT_Y.NEG>PAD_SOUTH",
		"-PAD_SOUTH>PAD_LEFT_X",
		"CTRL+KEY_S",
		"CTRL",
	};
	static const struct {
		const char *key;
		double low, step;
	} options[] = {
		{ "hold_ms", 10, 20 },
		{ "taps", 2, 0 },
		{ "dead_zone", 0, 0.1 },
		{ "outer_zone", 0, 0.1 },
		{ "curve", 0.5, 0.5 },
		{ "threshold", 0.1, 0.2 },
		{ "opposed", 1, 1 },
		{ "chord_ms", 5, 20 },
		{ "each_press", 1, 0 },
		{ "tap_ms", 20, 30 },
		{ "toggle", 1, 0 },
		{ "turbo_hz", 7.5, 20 },
		{ "repeat_delay_ms", 0, 30 },
		{ "repeat_hz", 10, 15 },
		{ "sequence_ms", 50, 200 },
		{ "ways", 4, 4 },
		{ "ways", 4, 0 },
		{ "scale", -3, 1.5 },
	};

	tact_map_define(map, "Look",
			"PAD_LEFT_X*180/s, KEY_A*30/s, -KEY_D*45/s, KEY_S+PAD_LEFT_Y.NEG*9/s");
	for (size_t i = 0; i < ACTIONS; i++) {
		for (uint32_t count = 1 + random_below(seed, 3); i + 1 < ACTIONS && count; count--)
			assert_int_equal(tact_map_add_binding(
						 map, names[i],
						 bindings[random_below(seed, LENGTH(bindings))]),
					 0);
	}
	for (size_t i = 0; i < ACTIONS; i++) {
		/* Options that cannot go together are refused, and then the map is as it was. */
		for (size_t j = 0; j < LENGTH(options); j++)
			if (random_below(seed, 4) == 0)
				tact_map_set_option(map, names[i], options[j].key,
						    options[j].low + options[j].step *
									     random_below(seed, 5));
		for (size_t j = 0; j < 2; j++)
			if (random_below(seed, 4) == 0)
				tact_map_set_option_text(map, names[i], j ? "unless" : "when",
							 names[j + random_below(seed, 5)]);
	}
}

static void add(struct totals *totals, struct tact_action_state state, bool relative)
{
	totals->presses += state.presses;
	totals->releases += state.releases;
	totals->cancels += state.cancels;
	totals->repeats += state.repeats;
	totals->delta += relative ? state.value : 0;
	assert_true(relative || fabsf(state.value) <= 1);
}

static void check_edges(struct run *run, const struct tact_frame *frame, size_t i)
{
	for (struct tact_edge edge = { 0 }; tact_next_edge(frame, run->context, names[i], &edge);) {
		assert_true(run->down[i] == (edge.phase != TACT_PHASE_PRESS));
		run->down[i] = edge.phase == TACT_PHASE_PRESS || edge.phase == TACT_PHASE_REPEAT;
		run->frames[i].press_times_us += edge.phase == TACT_PHASE_PRESS ? edge.time_us : 0;
	}
	assert_int_equal(run->frames[i].presses - run->frames[i].releases, run->down[i]);
}

static const struct tact_frame *run_frame(struct run *run)
{
	const struct tact_frame *frame = tact_update(run->game);

	for (size_t i = 0; i < ACTIONS; i++) {
		add(&run->frames[i], tact_action(frame, run->context, names[i]), i + 1 == ACTIONS);
		check_edges(run, frame, i);
	}
	while (tact_next_tick(run->game)) {
		struct tact_command command = tact_command(run->game, run->context);

		for (size_t i = 0; i < ACTIONS; i++)
			add(&run->commands[i], tact_command_action(&command, run->map, names[i]),
			    i + 1 == ACTIONS);
	}
	return frame;
}

static void pass(struct run *run, uint64_t elapsed_us)
{
	run->now_us += elapsed_us;
	for (; run->next_frame_us <= run->now_us; run->next_frame_us += run->frame_us) {
		tact_local_advance_to(run->game, run->next_frame_us);
		run_frame(run);
	}
	tact_local_advance_to(run->game, run->now_us);
}

static void play(struct run *run, uint64_t *seed)
{
	static const uint32_t controls[] = { KEY_LEFTCTRL,    KEY_RIGHTCTRL,  KEY_A,
					     KEY_S,	      KEY_D,	      TACT_PAD_SOUTH,
					     TACT_PAD_LEFT_X, TACT_PAD_LEFT_Y };
	int keyboard = tact_virtual_add(run->game, TACT_DEVICE_KEYBOARD, NULL);
	int pads[] = { tact_virtual_add(run->game, TACT_DEVICE_PAD, NULL),
		       tact_virtual_add(run->game, TACT_DEVICE_PAD, NULL) };
	tact_lease editing = { 0 };

	for (int step = 0; step < STEPS; step++) {
		uint32_t control = controls[random_below(seed, LENGTH(controls))],
			 event = random_below(seed, 40);
		int *pad = &pads[random_below(seed, 2)];
		float value = control_is_axis(control) ? (float)random_below(seed, 9) / 4 - 1 :
							 (float)random_below(seed, 2);

		pass(run, random_below(seed, random_below(seed, 3) ? 20000 : 150000));
		if (event == 0) {
			editing = tact_begin_editing(run->game, 1);
		} else if (event <= 3) {
			tact_release(run->game, editing);
		} else if (event == 4) {
			tact_virtual_remove(run->game, *pad);
			*pad = tact_virtual_add(run->game, TACT_DEVICE_PAD, NULL);
		} else if (event == 5) {
			tact_remap(run->game, run->context, run->map);
		} else if (event == 6) {
			tact_release_seat(run->game);
			tact_request_seat(run->game, NULL);
		} else {
			tact_virtual_control(run->game, control < TACT_REL ? keyboard : *pad,
					     control, value);
		}
	}
}

static void assert_silent_without_the_seat(struct run *run)
{
	tact_release_seat(run->game);
	run_frame(run);

	struct totals before[ACTIONS];

	memcpy(before, run->frames, sizeof(before));
	pass(run, 400 * US_PER_MS);

	const struct tact_frame *frame = run_frame(run);

	for (size_t i = 0; i < ACTIONS; i++) {
		assert_false(run->down[i] || tact_held(frame, run->context, names[i]));
		assert_true(tact_axis(frame, run->context, names[i]) == 0);
		assert_true(tact_hold_progress(frame, run->context, names[i]) == 0);
		assert_true(before[i].presses == run->frames[i].presses &&
			    before[i].repeats == run->frames[i].repeats &&
			    before[i].delta == run->frames[i].delta);
	}
}

static struct run tell(uint64_t seed, uint64_t frame_us, uint32_t tick_hz)
{
	struct run run = {
		.game = internal_create(
			(struct internal_options){ .rate_hz = 1000, .locked = true }),
		.map = tact_map_create(),
		.frame_us = frame_us,
	};

	define_randomly(run.map, &seed);
	run.context = tact_attach(run.game, run.map, NULL);
	tact_capture(run.game, TACT_CAPTURE_EDGES);
	tact_set_tick_rate(run.game, tick_hz, 1);
	tact_request_seat(run.game, NULL);
	play(&run, &seed);
	assert_silent_without_the_seat(&run);
	tact_disconnect(run.game);
	tact_map_destroy(run.map);
	return run;
}

static bool same_counts(const struct totals *a, const struct totals *b)
{
	return a->presses == b->presses && a->releases == b->releases && a->cancels == b->cancels &&
	       fabs(a->delta - b->delta) < 0.01;
}

TEST(edges_alternate_totals_agree_at_any_rate_and_nothing_outlives_the_focus)
{
	struct totals all = { 0 };

	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct run fast = tell(seed, 6944, 240), slow = tell(seed, 100000, 7);

		for (size_t i = 0; i < ACTIONS; i++) {
			if (!same_counts(&fast.frames[i], &slow.frames[i]) ||
			    !same_counts(&fast.frames[i], &fast.commands[i]) ||
			    !same_counts(&slow.frames[i], &slow.commands[i]) ||
			    fast.frames[i].repeats != slow.frames[i].repeats ||
			    fast.frames[i].press_times_us != slow.frames[i].press_times_us)
				fail_msg("seed %u: the totals of %s differ", (unsigned)seed,
					 names[i]);
			all.cancels += fast.frames[i].cancels;
			all.repeats += fast.frames[i].repeats;
			all.delta += fabs(fast.frames[i].delta);
		}
	}
	assert_true(all.cancels > SEEDS && all.repeats > SEEDS && all.delta > SEEDS);
}
