/*
 * Random play through the engine and the fold, against the model. One generator makes the story and
 * another the game's timing, so the same story can be read at different frame rates.
 *
 * SEED=N runs that one sequence.
 */
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <tact-local.h>

#include "tests/property/model.h"
#include "tests/support/internals.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#define STEPS 80

static const char *const action_names[] = { "Jump", "Right", "Save", "Back", "Fire" };
static const uint32_t controls[] = { KEY_SPACE, KEY_W,	      KEY_A,	      KEY_S,
				     KEY_D,	KEY_LEFTCTRL, TACT_PAD_SOUTH, BTN_LEFT };
static const enum tact_device_kind kinds[] = { TACT_DEVICE_KEYBOARD, TACT_DEVICE_KEYBOARD,
					       TACT_DEVICE_PAD, TACT_DEVICE_MOUSE };
static struct tact_map *maps[MAP_COUNT];
static uint64_t seed;

#define require(condition)                                                               \
	do {                                                                             \
		if (!(condition))                                                        \
			fail_msg("SEED=%llu: %s", (unsigned long long)seed, #condition); \
	} while (0)

struct run {
	uint64_t story, timing;
	bool silent; /* the devices do nothing */
	bool game_clock, stalled;
	struct tact *game, *thief, *bystander;
	tact_context context;
	tact_lease lease;
	int devices[DEVICE_COUNT];
	struct model model;
	struct totals frames, commands;
	long pointer_counts;
};

static void add_up(struct totals *totals, int action, struct tact_action_state state)
{
	totals->presses[action] += state.presses;
	totals->releases[action] += state.releases;
	totals->cancels[action] += state.cancels;

	unsigned owed = totals->presses[action] - totals->releases[action];

	require(owed == 0 || (owed == 1 && state.held));
	require(state.cancels <= state.releases);
	require(state.down_fraction >= 0 && state.down_fraction <= 1);
}

static void take_command(struct run *run)
{
	struct tact_command command = tact_command(run->game, run->context);

	for (int action = 0; action < ACTION_COUNT; action++)
		add_up(&run->commands, action,
		       tact_command_action(&command, maps[0], action_names[action]));
	run->commands.motion += (long)tact_command_axis(&command, maps[0], "Look");
	run->pointer_counts += command.pointer.dx;
}

static const struct tact_frame *run_frame(struct run *run, uint32_t most_ticks)
{
	const struct tact_frame *frame = tact_update(run->game);

	for (int action = 0; action < ACTION_COUNT; action++)
		add_up(&run->frames, action,
		       tact_action(frame, run->context, action_names[action]));
	run->frames.motion += (long)tact_axis(frame, run->context, "Look");
	for (uint32_t i = 0; i < most_ticks && (run->game_clock || tact_next_tick(run->game));
	     i++) {
		if (run->game_clock)
			tact_begin_tick(run->game);
		take_command(run);
	}
	return frame;
}

/* A ring that is full, without the minute of input that it would take. */
static void stall(struct run *run)
{
	internal_fill_ring(run->game);
	run->stalled = true;
}

/* A stalled client's requests wait, and the model does not know of that. */
static void catch_up(struct run *run)
{
	if (run->stalled) {
		tact_sync(run->game, 0);
		run_frame(run, 0);
		tact_sync(run->game, 0);
	}
	run->stalled = false;
}

static void make_request(struct run *run, uint32_t choice)
{
	struct model *model = &run->model;

	catch_up(run);
	if (choice == 0) {
		model->map = !model->map;
		tact_remap(run->game, run->context, maps[model->map]);
	} else if (choice <= 2) {
		model->typing = choice == 1;
		run->lease = tact_lease_keyboard(
			run->game, 1, model->typing ? TACT_LEASE_EXCLUSIVE : TACT_LEASE_PASS);
	} else if (choice <= 4) {
		model->typing = false;
		tact_release(run->game, run->lease);
	} else {
		model->seatless = choice == 5;
		if (model->seatless)
			tact_request_seat(run->thief, NULL);
		else
			tact_release_seat(run->thief);
	}
	model_refocus(model);
	/* Past the next poll boundary, which is up to two slots away after an eager poll. */
	tact_local_advance(run->game, 2 * US_PER_MS);
}

static void toggle(struct run *run, int button, int keyboard)
{
	int device = button < KEYS ? keyboard : PAD + (button == CLICK);
	bool down = run->model.buttons[device][button] == UP;

	model_button(&run->model, device, button, down);
	if (!run->silent)
		tact_virtual_control(run->game, run->devices[device], controls[button], down);
}

static void replug(struct run *run, int device)
{
	model_unplug(&run->model, device);
	if (run->silent)
		return;
	tact_virtual_remove(run->game, run->devices[device]);
	run->devices[device] = tact_virtual_add(run->game, kinds[device], NULL);
}

static void step(struct run *run)
{
	uint32_t what = random_below(&run->story, 100), number = random_below(&run->story, 1 << 20);

	if (what < 55) {
		toggle(run, (int)(number % BUTTON_COUNT), number / BUTTON_COUNT % 4 == 0);
	} else if (what < 65) {
		model_motion(&run->model, (int)(number % 41) - 20);
		if (!run->silent)
			tact_virtual_motion(run->game, run->devices[MOUSE],
					    (float)(number % 41) - 20, 0);
	} else if (what < 68) {
		replug(run, (int)(number % DEVICE_COUNT));
	} else if (what < 80) {
		make_request(run, number % 9);
	} else {
		tact_local_advance(run->game, what == 99 ? number : number % 9000);
	}

	uint32_t timing = random_below(&run->timing, 600);

	if (timing == 0)
		stall(run);
	else if (timing < 90 && !run->stalled)
		run_frame(run, timing % 4);
}

static void start(struct run *run)
{
	run->game = internal_create((struct internal_options){
		.rate_hz = 1000, .eager = seed % 5 == 0, .on_grid = true });
	run->thief = internal_join(run->game, 2, false);
	run->bystander = internal_join(run->game, 3, false);
	tact_attach(run->bystander, maps[0], NULL);
	tact_capture(run->bystander, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	tact_set_tick_rate(run->bystander, 60, 1);
	tact_watch_idle(run->bystander, 5, 0);
	run->context = tact_attach(run->game, maps[0], NULL);
	tact_set_tick_rate(run->game, run->game_clock ? 0 : 120000, 1001);
	tact_request_seat(run->bystander, NULL);
	tact_request_seat(run->game, NULL);
	tact_local_advance(run->game, 2 * US_PER_MS);
	for (int device = 0; device < DEVICE_COUNT; device++)
		run->devices[device] = tact_virtual_add(run->game, kinds[device], NULL);
}

static bool same_totals(const struct totals *a, const struct totals *b)
{
	return !memcmp(a->presses, b->presses, sizeof(a->presses)) &&
	       !memcmp(a->releases, b->releases, sizeof(a->releases)) &&
	       !memcmp(a->cancels, b->cancels, sizeof(a->cancels)) && a->motion == b->motion;
}

static const struct tact_frame *drain(struct run *run)
{
	catch_up(run);
	tact_local_advance(run->game, 20 * US_PER_MS);
	return run_frame(run, run->game_clock ? 1 : UINT32_MAX);
}

static void play(struct run *run)
{
	start(run);
	for (int i = 0; i < STEPS; i++)
		step(run);

	const struct tact_frame *frame = drain(run);

	for (int action = 0; action < ACTION_COUNT && !run->silent; action++)
		require(tact_held(frame, run->context, action_names[action]) ==
			run->model.held[action]);
	for (int device = 0; device < DEVICE_COUNT; device++)
		replug(run, device);
	frame = drain(run);
	for (int action = 0; action < ACTION_COUNT; action++)
		require(!tact_held(frame, run->context, action_names[action]));
	if (!run->silent) {
		require(same_totals(&run->frames, &run->model.totals));
		require(same_totals(&run->commands, &run->model.totals));
		require(run->pointer_counts == run->model.totals.motion);
	}
}

static void finish(struct run *run)
{
	tact_disconnect(run->bystander);
	tact_disconnect(run->thief);
	tact_disconnect(run->game);
}

static void check_sequence(void)
{
	struct run runs[] = {
		{ .story = seed, .timing = ~seed },
		{ .story = seed, .timing = ~seed, .silent = true },
		{ .story = seed, .timing = seed << 32, .game_clock = true },
	};

	for (size_t i = 0; i < LENGTH(runs); i++)
		play(&runs[i]);

	const struct ring *loud = internal_reader(runs[0].bystander)->ring,
			  *quiet = internal_reader(runs[1].bystander)->ring;

	require(loud->head > 0 && loud->head == quiet->head &&
		!memcmp(loud->bytes, quiet->bytes, loud->head));
	for (size_t i = 0; i < LENGTH(runs); i++)
		finish(&runs[i]);
}

static struct tact_map *make_map(const struct model_binding *bindings)
{
	struct tact_map *map = tact_map_create();

	for (const struct model_binding *binding = bindings; binding < bindings + BINDING_COUNT;
	     binding++) {
		char text[64];

		snprintf(text, sizeof(text), "%s%s%s", binding->sign < 0 ? "-" : "",
			 binding->with_ctrl ? "KEY_LEFTCTRL+" : "",
			 tact_control_name(controls[binding->button]));
		assert_int_equal(tact_map_add_binding(map, action_names[binding->action], text), 0);
	}
	assert_int_equal(tact_map_define(map, "Look", "REL_X"), 0);
	return map;
}

TEST(random_play_agrees_with_the_model_at_any_frame_rate)
{
	const char *chosen = getenv("SEED");
	uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 1;

	for (int i = 0; i < MAP_COUNT; i++)
		maps[i] = make_map(model_maps[i]);
	for (seed = first; seed < first + (chosen ? 1 : SEQUENCES); seed++)
		check_sequence();
	for (int i = 0; i < MAP_COUNT; i++)
		tact_map_destroy(maps[i]);
}
