#include "engine/action/options.h"

#include <math.h>

/* One axis while it is being shaped. */
struct axis_value {
	float value;
	float length; /* of the whole stick, or of this axis if it stands alone */
	float dead_zone; /* that has been cut out of both */
};

/* Gives the stick a new length and keeps its direction. */
static void axis_set_length(struct axis_value *axis, float length)
{
	axis->value = axis->length > 0 ? axis->value * length / axis->length : 0;
	axis->length = length;
}

static void signal_wake_by(struct signal *signal, uint64_t time_us)
{
	signal->wake_us = MIN(signal->wake_us, time_us);
}

/* dead_zone and axial. A stick has its device's dead zone unless the action sets one. */

static float value_of(const struct device *device, uint16_t control)
{
	FOR_EACH_PRESS_OF(device, press)
		if (press_is(press, control))
			return press_value(press, control);
	return 0;
}

/* The other axis of the stick, or 0 if this one stands alone, as a wheel's or a pedal's does. */
static uint16_t partner_on(const struct device *device, uint16_t control)
{
	uint16_t partner = control_partner(control);
	bool is_rotation = partner == TACT_ABS + ABS_RX || partner == TACT_ABS + ABS_RY;
	bool is_right = partner == TACT_PAD_RIGHT_X || partner == TACT_PAD_RIGHT_Y;
	uint32_t lone = is_rotation || is_right ? DEVICE_LONE_RX_RY : DEVICE_LONE_X_Y;

	return device->info.options & lone ? 0 : partner;
}

/* Rescales what lies outside the dead zone, so that the value rises smoothly from 0 to 1. */
static void shape_dead_zone(const struct action_options *options, struct active_binding active,
			    struct axis_value *axis)
{
	const struct device *device = active.press->device;
	uint16_t partner = partner_on(device, active.control);
	bool is_asked_for =
		device->info.options & DEVICE_OWN_DEAD_ZONE && control_partner(active.control);
	float dead_zone = partner || is_asked_for ? device->info.dead_zone : 0;
	float length = axis->length;

	if (option_is_set(options, OPTION_DEAD_ZONE))
		dead_zone = option_value(options, OPTION_DEAD_ZONE);
	if (partner && !option_is_set(options, OPTION_AXIAL))
		length = hypotf(axis->value, value_of(device, partner));

	axis->dead_zone = dead_zone;
	axis->length = length;
	if (length <= dead_zone) {
		axis->value = axis->length = 0;
	} else if (length < 1) {
		axis->value = axis->value * (length - dead_zone) / ((1 - dead_zone) * length);
		axis->length = (length - dead_zone) / (1 - dead_zone);
	}
}

/* ways: a stick points along one axis, or with eight ways also along both. */

enum sector { SECTOR_NONE, SECTOR_X, SECTOR_Y, SECTOR_BOTH };

/* The stick must pass a border by a few degrees, so that noise on it changes nothing. */
#define BORDER_MARGIN 1.13F
#define TAN_22_5 0.41421356F

static uint64_t order_of(const struct device *device, uint16_t control)
{
	FOR_EACH_PRESS_OF(device, press)
		if (press_is(press, control))
			return press->order;
	return 0;
}

static enum sector sector_of(const struct device *device, uint16_t x_axis, bool has_diagonals,
			     enum sector before)
{
	float x = fabsf(value_of(device, x_axis)), y = fabsf(value_of(device, x_axis + 1));
	float margin = before == SECTOR_NONE ? 1 : BORDER_MARGIN;
	float slope = has_diagonals ? TAN_22_5 : 1;

	/* An arcade stick on axes is a cross. */
	if (!has_diagonals && x == 1 && y == 1)
		return order_of(device, x_axis) > order_of(device, x_axis + 1) ? SECTOR_X :
										 SECTOR_Y;
	if (y <= x * slope * (before == SECTOR_X ? margin : 1 / margin))
		return SECTOR_X;
	if (x < y * slope * (before == SECTOR_Y ? margin : 1 / margin))
		return SECTOR_Y;
	return SECTOR_BOTH;
}

static void shape_ways(const struct action_options *options, struct active_binding active,
		       struct axis_value *axis)
{
	struct device *device = active.press->device;
	uint16_t own = control_whole(active.control), partner = partner_on(device, active.control);
	uint16_t x_axis = (uint16_t)MIN(own, partner);
	bool has_diagonals = option_value(options, OPTION_WAYS) == 8;
	size_t stick = x_axis >= TACT_PAD_LEFT_X ? 2 + (x_axis == TACT_PAD_RIGHT_X) :
						   x_axis == TACT_ABS + ABS_RX;

	if (!partner)
		return;

	uint8_t *sector = &device->axes.sectors[has_diagonals][stick];

	*sector = (uint8_t)sector_of(device, x_axis, has_diagonals, *sector);
	if (*sector == (own == x_axis ? SECTOR_Y : SECTOR_X))
		axis->value = 0;
}

uint32_t options_cross_of(uint32_t control)
{
	control = control_whole(control);
	if (control >= TACT_PAD_DPAD_UP && control <= TACT_PAD_DPAD_RIGHT)
		return TACT_PAD_DPAD_UP;
	if (control >= TACT_ABS + ABS_HAT0X && control <= TACT_ABS + ABS_HAT3Y)
		return control & ~1U;
	if (control == KEY_UP || control == KEY_DOWN || control == KEY_LEFT || control == KEY_RIGHT)
		return KEY_UP;
	if (control >= KEY_KP7 && control <= KEY_KP3)
		return KEY_KP8;
	return control_is_button(control) ? KEY_W : 0;
}

/* outer_zone: this much of the travel at the rim already reads 1, so a worn stick still gets there. */

static void shape_outer_zone(const struct action_options *options, struct axis_value *axis)
{
	float full = 1 - option_value(options, OPTION_OUTER_ZONE) / (1 - axis->dead_zone);

	if (axis->length > 0)
		axis_set_length(axis, axis->length < full ? axis->length / full : 1);
}

/* curve: raises the length to a power. Above 1, it gives finer control near the centre. */

static void shape_curve(const struct action_options *options, struct axis_value *axis)
{
	if (axis->length < 1)
		axis_set_length(axis, powf(axis->length, option_value(options, OPTION_CURVE)));
}

/* opposed: which side wins while bindings of both signs are held. */

struct opposed {
	bool negative_is_first; /* that side has been held for longer without a break */
	bool contested;
};

static bool newest_is_negative(const struct signal *signal)
{
	uint64_t newest = 0;
	bool negative = false;

	for (size_t i = 0; i < signal->input_count; i++) {
		const struct active_binding *input = &signal->inputs[i];

		if (input->action == signal->action && input->value != 0 &&
		    input->press->order > newest) {
			newest = input->press->order;
			negative = input->value < 0;
		}
	}
	return negative;
}

static void apply_opposed(const struct action_options *options, struct opposed *opposed,
			  struct signal *signal)
{
	bool was_contested = opposed->contested;

	opposed->contested = signal->positive > 0 && signal->negative < 0;
	if (!opposed->contested)
		return;

	bool last_is_negative = newest_is_negative(signal);

	if (!was_contested)
		opposed->negative_is_first = !last_is_negative;

	const float values[] = {
		[TACT_OPPOSED_NEUTRAL] = 0,
		[TACT_OPPOSED_LAST] = last_is_negative ? signal->negative : signal->positive,
		[TACT_OPPOSED_FIRST] =
			opposed->negative_is_first ? signal->negative : signal->positive,
		[TACT_OPPOSED_POSITIVE] = signal->positive,
		[TACT_OPPOSED_NEGATIVE] = signal->negative,
	};
	float value = values[(size_t)option_value(options, OPTION_OPPOSED)];

	signal->value = CLAMP(value, -signal->limit, signal->limit);
}

/* threshold: the value at which an action goes down. An axis lets go a little lower. */

static void apply_threshold(const struct action_options *options, struct threshold *threshold,
			    struct signal *signal)
{
	float level = option_value(options, OPTION_THRESHOLD);

	if (threshold->down && signal->analogue)
		level *= ANALOGUE_UP_BELOW / DOWN_FROM;
	signal->down = fabsf(signal->value) >= level;
	if (signal->down && !threshold->down)
		threshold->inherited = signal->cause == CAUSE_ROUTING;
	threshold->down = signal->down;
	signal->inherited = threshold->inherited;
}

/*
 * each_press: a control that goes down while another holds the action makes a release and a press,
 * so that edges still alternate.
 *
 *   left     __|-------|______
 *   right    ______|-------|__
 *   action   __|---||------|__
 */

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

static bool has_source(const struct sources *sources, uint64_t id)
{
	for (size_t i = 0; i < sources->count; i++)
		if (sources->ids[i] == id)
			return true;
	return false;
}

/* Brings the list of controls that are down up to date, and returns how many are new. */
static uint32_t count_new_sources(struct sources *down, const struct signal *signal,
				  float threshold)
{
	struct sources now = { 0 };
	uint32_t count = 0;

	for (size_t i = 0; i < signal->input_count && now.count < MAX_SOURCES; i++) {
		const struct active_binding *input = &signal->inputs[i];
		uint64_t id = (uint64_t)input->press->device->info.public.id << 16 |
			      input->press->control;
		bool was_down = has_source(down, id);
		float level = was_down ? threshold * ANALOGUE_UP_BELOW / DOWN_FROM : threshold;

		if (input->action != signal->action || fabsf(input->value) < level ||
		    has_source(&now, id))
			continue;
		now.ids[now.count++] = id;
		count += !was_down;
	}
	*down = now;
	return count;
}

static void apply_each_press(const struct action_options *options, struct each_press *each,
			     struct signal *signal)
{
	uint32_t count =
		count_new_sources(&each->down, signal, option_value(options, OPTION_THRESHOLD));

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

/*
 * taps and tap_window_ms: the action goes down only with the last of so many quick presses, all in
 * one direction.
 *
 *   input    __|-|__|-----|__
 *   action   _______|-----|__     taps = 2
 */

struct multi_tap {
	bool blocked; /* the present press did not complete the series */
	bool negative; /* the direction of the presses so far */
	size_t count;
	uint64_t times_us[TACT_MAX_TAPS];
};

/* Notes a press, and returns whether it is the last of enough within the window. */
static bool completes_series(const struct action_options *options, struct multi_tap *taps,
			     const struct signal *signal)
{
	uint64_t window_us = option_us(options, OPTION_TAP_WINDOW_MS);

	if (taps->negative != (signal->value < 0))
		taps->count = 0;
	taps->negative = signal->value < 0;
	while (taps->count && signal->input_us > taps->times_us[0] + window_us)
		array_remove(taps->times_us, &taps->count, 0, sizeof(*taps->times_us));
	assert(taps->count < TACT_MAX_TAPS);
	taps->times_us[taps->count++] = signal->input_us;
	if (taps->count < (size_t)option_value(options, OPTION_TAPS))
		return false;
	taps->count = 0;
	return true;
}

static void apply_multi_tap(const struct action_options *options, struct multi_tap *taps,
			    struct signal *signal)
{
	if (option_value(options, OPTION_TAPS) <= 1)
		return;
	if (signal->began)
		taps->blocked = signal->inherited || !completes_series(options, taps, signal);
	else if (!signal->down && signal->cause != CAUSE_PLAYER)
		taps->count = 0;
	if (!signal->down || taps->blocked)
		signal_block(signal);
}

/*
 * tap_ms: one press and release, when the player lets go in less than that time.
 *
 *   input    __|--|___|----------|__
 *   action   _____|_________________
 */

struct tap {
	uint64_t until_us; /* letting go before then is a tap */
	float value; /* the furthest from zero that the input went */
};

static void apply_tap(const struct action_options *options, struct tap *tap, struct signal *signal)
{
	if (signal->began)
		*tap = (struct tap){
			.until_us = signal->inherited ?
					    0 :
					    signal->input_us + option_us(options, OPTION_TAP_MS),
		};
	if (fabsf(signal->value) > fabsf(tap->value))
		tap->value = signal->value;
	signal_block(signal);
	if (signal->ended && signal->cause == CAUSE_PLAYER && signal->now_us < tap->until_us) {
		signal->value = tap->value;
		signal->down = signal->again = true;
		signal->inherited = false;
	}
}

/*
 * hold_ms: the action goes down only once its input has been down for that long.
 *
 *   input    __|-|__|---------|__
 *   action   _____________|---|__
 */

static void apply_hold(const struct action_options *options, struct window *hold,
		       struct signal *signal)
{
	if (signal->began)
		*hold = (struct window){ signal->input_us,
					 signal->input_us + option_us(options, OPTION_HOLD_MS) };
	if (signal->down && hold->end_us <= signal->now_us)
		return;
	if (signal->down) {
		signal->hold = *hold;
		signal_wake_by(signal, hold->end_us);
	}
	signal_block(signal);
}

/*
 * toggle: each press flips the action. It ends when the control that switched it on is taken away.
 *
 *   input    __|-|______|-|__
 *   action   __|--------|____
 */

struct toggle {
	float value; /* 0 while it is off */
};

static void apply_toggle(struct toggle *toggle, struct signal *signal)
{
	if (signal->began && !signal->inherited)
		toggle->value = toggle->value != 0 ? 0 : signal->value < 0 ? -1 : 1;
	if (signal->interrupted)
		toggle->value = 0;
	signal->value = toggle->value;
	signal->down = signal->latched = toggle->value != 0;
	signal->inherited = false;
}

/*
 * turbo_hz: a held action presses and releases by itself. One that was inherited is only held.
 *
 *   input    __|-------------|__
 *   action   __|-|_|-|_|-|_|-|__
 */

struct turbo {
	bool running;
	uint64_t start_us;
};

/* Each edge is reckoned from the start, so that the rate does not drift. */
static uint64_t edge_us(const struct turbo *turbo, double half_period_us, uint64_t number)
{
	return turbo->start_us + (uint64_t)ceil((double)number * half_period_us);
}

static uint64_t last_edge_by(const struct turbo *turbo, double half_period_us, uint64_t time_us)
{
	uint64_t number = (uint64_t)((double)(time_us - turbo->start_us) / half_period_us) + 1;

	while (edge_us(turbo, half_period_us, number) > time_us)
		number--;
	return number;
}

static void apply_turbo(const struct action_options *options, struct turbo *turbo,
			struct signal *signal)
{
	double half_period_us = US_PER_S / (2.0 * option_value(options, OPTION_TURBO_HZ));

	if (signal->began)
		*turbo = (struct turbo){ !signal->inherited, signal->now_us };
	if (!signal->down || !turbo->running)
		return;
	if (last_edge_by(turbo, half_period_us, signal->now_us) % 2)
		signal_block(signal);
	signal_wake_by(signal, edge_us(turbo, half_period_us,
				       last_edge_by(turbo, half_period_us, signal->resume_us) + 1));
}

/*
 * repeat_hz and repeat_delay_ms: a held action counts repeats, which are not presses.
 *
 *   input     __|-------------------|__
 *   repeats   __________|__|__|__|_____
 */

struct repeat {
	bool running, negative;
	uint64_t first_us; /* of the present run of repeats */
	uint64_t count; /* since then */
};

static uint64_t next_repeat_us(const struct repeat *repeat, const struct action_options *options)
{
	return repeat->first_us + (uint64_t)((double)(repeat->count * US_PER_S) /
					     option_value(options, OPTION_REPEAT_HZ));
}

static void apply_repeat(const struct action_options *options, struct repeat *repeat,
			 struct signal *signal)
{
	uint64_t delay_us = option_us(options, OPTION_REPEAT_DELAY_MS);
	bool negative = signal->value < 0;

	/* A change of direction makes no press, so a repeat stands in for one. */
	bool turned =
		signal->down && !signal->began && negative != repeat->negative && repeat->running;

	signal->repeats += turned;
	if (signal->began || turned)
		*repeat = (struct repeat){ !signal->inherited, negative, signal->now_us + delay_us,
					   !delay_us };
	repeat->negative = negative;
	if (!signal->down || !repeat->running)
		return;
	if (next_repeat_us(repeat, options) <= signal->now_us) {
		signal->repeats++;
		repeat->count++;
		if (signal->resume_us > signal->now_us ||
		    next_repeat_us(repeat, options) <= signal->now_us)
			*repeat = (struct repeat){ true, negative, signal->resume_us, 1 };
	}
	signal_wake_by(signal, next_repeat_us(repeat, options));
}

/* ---- All of them, in order ------------------------------------------------------------------- */

struct option_memory {
	struct opposed opposed;
	struct each_press each_press;
	struct multi_tap taps;
	struct tap tap;
	struct window hold;
	struct toggle toggle;
	struct turbo turbo;
	struct repeat repeat;
};

#define OPTIONS_WITH_MEMORY                                                   \
	(1U << OPTION_OPPOSED | 1U << OPTION_EACH_PRESS | 1U << OPTION_TAPS | \
	 1U << OPTION_TAP_MS | 1U << OPTION_HOLD_MS | 1U << OPTION_TOGGLE |   \
	 1U << OPTION_TURBO_HZ | 1U << OPTION_REPEAT_HZ)

bool options_prepare(struct action_rules *rules)
{
	if (!(rules->options.set & OPTIONS_WITH_MEMORY))
		return true;
	rules->memory = calloc(1, sizeof(*rules->memory));
	return rules->memory;
}

void options_finish(struct action_rules *rules)
{
	free(rules->memory);
}

void options_carry_over(struct action_rules *next, const struct action_rules *previous, bool down)
{
	uint32_t before = previous->options.set, kept = before & next->options.set;
	const struct option_memory *from = previous->memory;
	struct option_memory *to = next->memory;

	next->threshold = previous->threshold;
	next->seen_down = (previous->seen_down & before) | (down ? ~before : 0);
	if (kept >> OPTION_OPPOSED & 1)
		to->opposed = from->opposed;
	if (kept >> OPTION_EACH_PRESS & 1)
		to->each_press = from->each_press;
	if (kept >> OPTION_TAPS & 1)
		to->taps.blocked = from->taps.blocked; /* the count of taps starts afresh */
	if (kept >> OPTION_TAP_MS & 1)
		to->tap = from->tap;
	if (kept >> OPTION_HOLD_MS & 1)
		to->hold = from->hold;
	if (kept >> OPTION_TOGGLE & 1)
		to->toggle = from->toggle;
	if (kept >> OPTION_TURBO_HZ & 1)
		to->turbo = from->turbo;
	if (kept >> OPTION_REPEAT_HZ & 1)
		to->repeat = from->repeat;
}

float options_shape(const struct action_options *options, struct active_binding active, float value)
{
	struct axis_value axis = { .value = value, .length = fabsf(value) };

	shape_dead_zone(options, active, &axis);
	if (option_is_set(options, OPTION_WAYS))
		shape_ways(options, active, &axis);
	if (option_is_set(options, OPTION_OUTER_ZONE))
		shape_outer_zone(options, &axis);
	if (option_is_set(options, OPTION_CURVE))
		shape_curve(options, &axis);
	return axis.value;
}

/* Whether the option is set. If so, the signal is told how it has changed since the option's last turn. */
static bool takes_turn(struct action_rules *rules, enum option_id id, struct signal *signal)
{
	bool was_down = rules->seen_down >> id & 1;

	if (!option_is_set(&rules->options, id))
		return false;
	signal->began = signal->down && !was_down;
	signal->ended = !signal->down && was_down;
	if (signal->down != was_down)
		rules->seen_down ^= 1U << id;
	return true;
}

/* The manual promises this order: a hold and then a toggle is "hold to switch on or off". */
static void apply_all_but_scale(struct action_rules *rules, struct signal *signal)
{
	const struct action_options *options = &rules->options;
	struct option_memory *memory = rules->memory;

	if (option_is_set(options, OPTION_OPPOSED))
		apply_opposed(options, &memory->opposed, signal);
	apply_threshold(options, &rules->threshold, signal);
	if (!memory)
		return;
	if (takes_turn(rules, OPTION_EACH_PRESS, signal))
		apply_each_press(options, &memory->each_press, signal);
	if (takes_turn(rules, OPTION_TAPS, signal))
		apply_multi_tap(options, &memory->taps, signal);
	if (takes_turn(rules, OPTION_TAP_MS, signal))
		apply_tap(options, &memory->tap, signal);
	if (takes_turn(rules, OPTION_HOLD_MS, signal))
		apply_hold(options, &memory->hold, signal);
	if (takes_turn(rules, OPTION_TOGGLE, signal))
		apply_toggle(&memory->toggle, signal);
	if (takes_turn(rules, OPTION_TURBO_HZ, signal))
		apply_turbo(options, &memory->turbo, signal);
	if (takes_turn(rules, OPTION_REPEAT_HZ, signal))
		apply_repeat(options, &memory->repeat, signal);
}

/* scale is last, so that a sensitivity does not move the point at which the action goes down. */
void options_apply(struct action_rules *rules, struct signal *signal)
{
	apply_all_but_scale(rules, signal);
	if (!option_is_set(&rules->options, OPTION_SCALE))
		return;

	float value = signal->value * rules->options.values[OPTION_SCALE];

	signal->value = value == 0 ? 0 : CLAMP(value, -signal->limit, signal->limit);
}
