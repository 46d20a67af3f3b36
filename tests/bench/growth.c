/* How the cost of an event grows with the job: the engine and the library, in one process. */
#include <tact-local.h>

#include "tests/bench/play.h"

#define ROUNDS 21
#define EVENTS 100000
#define FRAME_US 16000

struct job {
	unsigned contexts, actions, devices, rate_hz;
	unsigned idle_contexts; /* which bind none of the controls that are used */
};

static const struct job usual = { 2, USUAL_ACTIONS, 4, 1000 };

static void attach_idle(struct tact *tact, unsigned actions)
{
	struct tact_map *map = play_map(actions);

	require(tact_map_define(map, "Jump", "KEY_F1") >= 0);
	require(tact_map_define(map, "Look/Right", "REL_DIAL") >= 0);
	require(tact_attach(tact, map, NULL).id);
	tact_map_destroy(map);
}

/* Nine events in ten move a mouse, and the tenth is a press or release. Every context hears all. */
static double ns_per_event(struct job job)
{
	struct tact *tact = tact_local_create(NULL);
	int mice[TACT_MAX_DEVICES] = { 0 };
	tact_context last = { 0 };
	uint64_t step_us = US_PER_S / job.rate_hz;
	uint32_t jumps = 0;
	float motion = 0;

	require(tact && job.devices > 1);
	for (unsigned i = 0; i < job.idle_contexts; i++)
		attach_idle(tact, job.actions);
	for (unsigned i = 0; i < job.contexts; i++)
		last = play_attach(tact, job.actions, 0);
	for (unsigned i = 0; i < job.devices - 1; i++)
		mice[i] = tact_virtual_add(tact, TACT_DEVICE_MOUSE, NULL);

	int keyboard = tact_virtual_add(tact, TACT_DEVICE_KEYBOARD, NULL);
	double start_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);

	for (unsigned i = 1; i <= EVENTS; i++) {
		if (i % 10)
			tact_virtual_motion(tact, mice[i % (job.devices - 1)], 1, 1);
		else
			tact_virtual_control(tact, keyboard, KEY_SPACE, i % 20 != 0);
		tact_local_advance(tact, step_us);
		if (i * step_us % FRAME_US)
			continue;

		const struct tact_frame *frame = tact_update(tact);

		jumps += tact_action(frame, last, "Jump").presses;
		motion += tact_axis(frame, last, "Look/Right");
	}

	double spent_ns = read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;

	require(jumps == EVENTS / 20 && motion == EVENTS * 0.9);
	tact_disconnect(tact);
	return spent_ns / EVENTS;
}

static void measure(const char *name, const char *peer, const char *note, struct job job,
		    double target)
{
	struct row row = { name, "ns", peer, target };

	if (!row_wanted(name))
		return;
	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&row.tact, ns_per_event(job));
		samples_add(&row.baseline, ns_per_event(usual));
	}
	snprintf(row.note, sizeof(row.note), "CPU time an event %s.", note);
	row_print(&row);
}

int main(UNUSED int argc, char **argv)
{
	struct job contexts = usual, actions = usual, devices = usual, rate = usual, idle = usual;

	contexts.contexts *= 10;
	idle.idle_contexts = 9 * usual.contexts;
	actions.actions *= 10;
	devices.devices *= 10;
	rate.rate_hz *= 10;
	rows_init(argv);
	measure("growth_contexts", "2 contexts", "with 20 that all hear it", contexts, 10);
	measure("growth_idle_contexts", "2 contexts", "with 18 more that bind other controls", idle,
		1.1);
	measure("growth_actions", "32 actions", "with 320 in each context", actions, 10);
	measure("growth_devices", "4 devices", "from 40", devices, 10);
	measure("growth_rate", "1000 events a second", "at 10000", rate, 1);
}
