/*
 * each_press: a control that goes down while another holds the action makes a release and a press,
 * so that edges still alternate.
 *
 *   left     __|-------|______
 *   right    ______|-------|__
 *   action   __|---||------|__
 */
#include <math.h>

#include "engine/action/modifier.h"

/* More controls than this can hold the action, but those make no presses of their own. */
#define MAX_SOURCES 32

struct sources {
	size_t count;
	uint64_t ids[MAX_SOURCES];
};

struct each_press {
	struct sources down;
	uint32_t owed; /* presses that have yet to be made */
	bool in_gap; /* between the release and the press of one of those */
	bool has_pressed; /* so the action no longer counts as inherited */
};

static bool has(const struct sources *sources, uint64_t id)
{
	for (size_t i = 0; i < sources->count; i++)
		if (sources->ids[i] == id)
			return true;
	return false;
}

/* Brings the list of controls that are down up to date, and returns how many are new. */
static uint32_t count_new(struct sources *down, const struct signal *signal, float threshold)
{
	struct sources now = { 0 };
	uint32_t count = 0;

	for (size_t i = 0; i < signal->input_count && now.count < MAX_SOURCES; i++) {
		const struct active_binding *input = &signal->inputs[i];
		uint64_t id = (uint64_t)input->press->device->info.public.id << 16 |
			      input->press->control;
		bool was_down = has(down, id);
		float level = was_down ? threshold * ANALOGUE_UP_BELOW / DOWN_FROM : threshold;

		if (input->action != signal->action || fabsf(input->value) < level || has(&now, id))
			continue;
		now.ids[now.count++] = id;
		count += !was_down;
	}
	*down = now;
	return count;
}

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct each_press *each = state;
	uint32_t count = count_new(&each->down, signal, option_value(options, OPTION_THRESHOLD));

	if (!signal->down) {
		each->owed = each->in_gap = each->has_pressed = false;
		return;
	}
	if (signal->cause != CAUSE_ROUTING && count)
		each->owed += count - signal->began;
	each->in_gap = !each->in_gap && !signal->began && each->owed;
	if (each->in_gap) {
		each->owed--;
		each->has_pressed = true;
		signal_block(signal);
	}
	signal->inherited &= !each->has_pressed;
	signal->again |= each->in_gap || each->owed;
}

const struct modifier each_press_modifier = {
	.option = OPTION_EACH_PRESS,
	.state_size = sizeof(struct each_press),
	.apply = apply,
};
