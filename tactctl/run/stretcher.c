#include "tactctl/run/stretcher.h"

#include <math.h>

#include "common/util.h"

#define DOWN_FROM 0.5F
#define UP_BELOW 0.4F

/* What the earlier steps of the queue are still waiting with. */
struct waiting {
	bool button, press;
	uint32_t axes;
};

static int8_t side_of(float value, int8_t before)
{
	bool stays = value * (float)before > 0;

	if (fabsf(value) < (stays ? UP_BELOW : DOWN_FROM))
		return 0;
	return value > 0 ? 1 : -1;
}

static bool has_side(const struct step *step)
{
	return step->type == STEP_BUTTON || step->type == STEP_AXIS;
}

/* Movement that piles up behind a press becomes one step. */
static bool merge(struct stretcher *stretcher, const struct step *step)
{
	for (size_t i = stretcher->count; step->type != STEP_BUTTON && i-- > 0;) {
		struct step *earlier = &stretcher->steps[i];

		if (earlier->type == STEP_BUTTON && step->type != STEP_AXIS)
			return false;
		if (earlier->control != step->control)
			continue;
		if (earlier->type != step->type || earlier->side != step->side)
			return false;
		if (step->type == STEP_DELTA)
			earlier->value += step->value;
		else
			*earlier = *step;
		return true;
	}
	return false;
}

bool stretcher_add(struct stretcher *stretcher, struct step step)
{
	struct control_timing *timing = &stretcher->controls[step.control];

	if (has_side(&step))
		step.side = timing->queued_side = side_of(step.value, timing->queued_side);
	if (merge(stretcher, &step))
		return true;

	struct step *steps =
		array_grow(stretcher->steps, stretcher->count, &stretcher->capacity, sizeof(step));

	if (!steps)
		return false;
	stretcher->steps = steps;
	steps[stretcher->count++] = step;
	return true;
}

/* A stick that swings through the centre to its other side makes no gap that could be missed. */
static uint64_t due_us(const struct stretcher *stretcher, const struct step *step)
{
	const struct control_timing *timing = &stretcher->controls[step->control];
	bool ends_press = timing->side != 0 && step->side != timing->side;
	bool ends_gap = timing->side == 0 && step->side != 0 && step->side == timing->side_before;

	return has_side(step) && (ends_press || ends_gap) ?
		       timing->changed_us + stretcher->least_us :
		       0;
}

static uint32_t axis_bit(const struct step *step)
{
	return step->type == STEP_AXIS ? 1U << (step->control - TACT_PAD_LEFT_X) : 0;
}

static bool must_wait(const struct waiting *waiting, const struct step *step)
{
	if (step->type == STEP_AXIS)
		return waiting->axes & axis_bit(step);
	return step->type == STEP_BUTTON ? waiting->button : waiting->press;
}

static void set_side(struct control_timing *timing, int8_t side, uint64_t now_us)
{
	if (side != timing->side)
		*timing =
			(struct control_timing){ now_us, side, timing->side, timing->queued_side };
}

bool stretcher_take(struct stretcher *stretcher, uint64_t now_us, struct step *step,
		    uint64_t *wake_us)
{
	struct waiting waiting = { 0 };
	uint64_t next_us = NEVER;

	for (size_t i = 0; i < stretcher->count; i++) {
		*step = stretcher->steps[i];

		uint64_t step_us = must_wait(&waiting, step) ? NEVER : due_us(stretcher, step);

		if (step_us <= now_us || stretcher->count > MAX_WAITING_STEPS) {
			struct control_timing *timing = &stretcher->controls[step->control];

			step->is_edge = has_side(step) && step->side != timing->side;
			if (step->is_edge)
				set_side(timing, step->side, now_us);
			array_remove(stretcher->steps, &stretcher->count, i, sizeof(*step));
			return true;
		}
		next_us = MIN(next_us, step_us);
		waiting.button |= step->type == STEP_BUTTON;
		waiting.press |= step->type == STEP_BUTTON && step->side != 0;
		waiting.axes |= axis_bit(step);
	}
	*wake_us = MIN(*wake_us, next_us);
	return false;
}

void stretcher_note_sent(struct stretcher *stretcher, const struct step *edge, uint64_t sent_us)
{
	stretcher->controls[edge->control].changed_us = sent_us;
}

void stretcher_clear(struct stretcher *stretcher, uint64_t now_us)
{
	stretcher->count = 0;
	for (size_t i = 0; i < LENGTH(stretcher->controls); i++) {
		struct control_timing *timing = &stretcher->controls[i];

		/* Writing to every entry would make the whole table resident. */
		if (timing->side || timing->queued_side) {
			timing->queued_side = 0;
			set_side(timing, 0, now_us);
		}
	}
}

void stretcher_finish(struct stretcher *stretcher)
{
	free(stretcher->steps);
}
