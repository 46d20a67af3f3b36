/* Follows the fingers on a touch panel that libinput does not read, or on a pad's touchpad. */
#include <math.h>

#include "daemon/evdev/decode/decoders.h"

#define MAX_FINGERS 64
#define MAX_SLOTS 64

struct finger {
	int32_t id; /* its slot, else the panel's own id for it, or -1 if there is neither */
	uint32_t number; /* ours */
	float x, y;
};

struct fingers {
	struct finger list[MAX_FINGERS];
	size_t count;
};

struct panel {
	const struct decoder_source *source;
	struct fingers down;
	uint32_t last_number;
	bool is_on_pad;
	bool ignores_hand; /* it was found touched, and has no slots to tell old fingers from new */
	bool clicked; /* a pad's touchpad has gone down or come up in this report */

	/* libevdev has these too, but it is a step ahead when a report has been split. */
	struct finger slots[MAX_SLOTS];
	size_t slot_count, slot;

	/* A slotless panel lists all its fingers in each report. */
	bool lists_fingers;
	bool listed; /* in this report */
	bool lifted; /* BTN_TOUCH came up in this report */
	struct fingers list;
	struct finger next;
	bool next_has_position, next_has_id, next_is_up;
};

static void add_to_slot(struct panel *panel, uint32_t code, int32_t value)
{
	if (code == ABS_MT_SLOT)
		panel->slot = (size_t)value;
	if (panel->slot >= panel->slot_count)
		return;
	if (code == ABS_MT_TRACKING_ID)
		panel->slots[panel->slot].id = value < 0 ? -1 : (int32_t)panel->slot;
	else if (code == ABS_MT_POSITION_X)
		panel->slots[panel->slot].x = surface_position(panel->source->evdev, code, value);
	else if (code == ABS_MT_POSITION_Y)
		panel->slots[panel->slot].y = surface_position(panel->source->evdev, code, value);
}

static bool probe(void *state, const struct decoder_source *source)
{
	struct panel *panel = state;

	panel->source = source;
	panel->slot_count = (size_t)CLAMP(libevdev_get_num_slots(source->evdev), 0, MAX_SLOTS);
	for (uint32_t slot = 0; slot < panel->slot_count; slot++) {
		panel->slot = slot;
		for (uint32_t code = ABS_MT_POSITION_X; code <= ABS_MT_TRACKING_ID; code++)
			add_to_slot(panel, code,
				    libevdev_get_slot_value(source->evdev, slot, code));
	}
	panel->slot = (size_t)libevdev_get_current_slot(source->evdev);
	panel->is_on_pad = source->flags & TACT_DEVICE_HAS_TOUCHPAD;
	return source->kind == TACT_DEVICE_TOUCHSCREEN || panel->is_on_pad;
}

static void add(struct fingers *fingers, struct finger finger)
{
	if (fingers->count < MAX_FINGERS)
		fingers->list[fingers->count++] = finger;
}

static void end_finger(struct panel *panel)
{
	if (!panel->next_has_id)
		panel->next.id = -1;
	if (panel->next_has_position && !panel->next_is_up)
		add(&panel->list, panel->next);
	panel->next_has_position = panel->next_has_id = panel->next_is_up = false;
}

static void add_to_list(struct panel *panel, const struct libevdev *evdev,
			const struct input_event *event)
{
	if (event->type == EV_KEY && event->code == BTN_TOUCH)
		panel->lifted = event->value == 0;
	if (event->type == EV_SYN && event->code == SYN_MT_REPORT) {
		panel->listed = true;
		end_finger(panel);
	}
	if (event->type != EV_ABS || event->code < ABS_MT_TOUCH_MAJOR)
		return;

	panel->listed = true;
	if (event->code == ABS_MT_POSITION_X || event->code == ABS_MT_POSITION_Y) {
		*(event->code == ABS_MT_POSITION_X ? &panel->next.x : &panel->next.y) =
			surface_position(evdev, event->code, event->value);
		panel->next_has_position = panel->lists_fingers = true;
	} else if (event->code == ABS_MT_TRACKING_ID) {
		panel->next.id = event->value;
		panel->next_has_id = true;
		panel->next_is_up |= event->value < 0;
	} else if (event->code == ABS_MT_PRESSURE) {
		panel->next_is_up |= event->value == 0;
	}
}

static bool take_event(void *state, struct input_event *event, struct report *report)
{
	struct panel *panel = state;
	bool is_new = !(report->flags & EVENT_INHERITED);

	panel->clicked |= panel->is_on_pad && event->type == EV_KEY && event->code == BTN_LEFT;
	if (is_new && panel->slot_count && event->type == EV_ABS)
		add_to_slot(panel, event->code, event->value);
	else if (is_new)
		add_to_list(panel, panel->source->evdev, event);
	return event->type == EV_ABS ||
	       (event->type == EV_KEY && (is_tool_code(event->code) || event->code == BTN_LEFT));
}

static struct fingers fingers_in_slots(const struct panel *panel)
{
	struct fingers fingers = { 0 };

	for (size_t slot = 0; slot < panel->slot_count; slot++)
		if (panel->slots[slot].id >= 0)
			add(&fingers, panel->slots[slot]);
	return fingers;
}

static struct fingers single_finger(const struct libevdev *evdev)
{
	struct fingers fingers = { 0 };
	int32_t x = libevdev_get_event_value(evdev, EV_ABS, ABS_X);
	int32_t y = libevdev_get_event_value(evdev, EV_ABS, ABS_Y);
	bool down = libevdev_has_event_code(evdev, EV_KEY, BTN_TOUCH) ?
			    libevdev_get_event_value(evdev, EV_KEY, BTN_TOUCH) :
			    libevdev_get_event_value(evdev, EV_KEY, BTN_LEFT) ||
				    libevdev_get_event_value(evdev, EV_ABS, ABS_PRESSURE) > 0;

	if (down)
		add(&fingers, (struct finger){ .x = surface_position(evdev, ABS_X, x),
					       .y = surface_position(evdev, ABS_Y, y) });
	return fingers;
}

static struct fingers fingers_now(struct panel *panel, const struct libevdev *evdev)
{
	if (panel->slot_count) {
		struct fingers fingers = fingers_in_slots(panel);
		bool pen = !fingers.count && libevdev_get_event_value(evdev, EV_KEY, BTN_TOOL_PEN);

		return pen ? single_finger(evdev) : fingers; /* a pen has no slot */
	}
	if (!panel->lists_fingers)
		return single_finger(evdev);
	end_finger(panel);
	if (panel->lifted)
		return (struct fingers){ 0 };
	return panel->listed ? panel->list : panel->down;
}

/* Pairs the closest old and new finger of one id that are both still free. False when none are. */
static bool pair_closest(const struct fingers *before, bool *paired, struct fingers *now)
{
	struct finger *best = NULL;
	size_t best_old = 0;
	float least = INFINITY;

	for (size_t old = 0; old < before->count; old++) {
		const struct finger *was = &before->list[old];

		for (struct finger *finger = now->list; finger < now->list + now->count; finger++) {
			float distance = hypotf(finger->x - was->x, finger->y - was->y);

			if (paired[old] || finger->number || finger->id != was->id ||
			    distance >= least)
				continue;
			least = distance;
			best = finger;
			best_old = old;
		}
	}
	if (!best)
		return false;
	best->number = before->list[best_old].number;
	paired[best_old] = true;
	return true;
}

static void report_finger(const struct panel *panel, struct report *report,
			  const struct finger *finger, enum tact_phase phase)
{
	report_position(
		report, panel->source,
		(struct event){ .type = panel->is_on_pad ? EVENT_FINGER : EVENT_TOUCH,
				.control = (uint16_t)phase,
				.number = finger->number,
				.x = panel->is_on_pad ? CLAMP(finger->x, 0, 1) : finger->x,
				.y = panel->is_on_pad ? CLAMP(finger->y, 0, 1) : finger->y });
}

static bool has_moved(const struct fingers *before, const struct finger *finger)
{
	for (size_t i = 0; i < before->count; i++)
		if (before->list[i].number == finger->number)
			return before->list[i].x != finger->x || before->list[i].y != finger->y;
	return false;
}

/* Fingers that are found down have no press. The engine then ignores their moves and lifts. */
static void inherit_fingers(struct panel *panel)
{
	if (!panel->slot_count) {
		panel->ignores_hand = single_finger(panel->source->evdev).count > 0;
		return;
	}
	panel->down = fingers_now(panel, panel->source->evdev);
	for (size_t i = 0; i < panel->down.count; i++)
		panel->down.list[i].number = ++panel->last_number;
}

static void end_report(void *state, struct report *report)
{
	struct panel *panel = state;

	if (report->flags & EVENT_INHERITED) {
		inherit_fingers(panel);
		return;
	}

	struct fingers now = fingers_now(panel, panel->source->evdev);
	bool paired[MAX_FINGERS] = { false };

	panel->ignores_hand &= single_finger(panel->source->evdev).count > 0;
	if (panel->ignores_hand)
		now.count = 0;

	for (size_t i = 0; i < now.count; i++)
		now.list[i].number = 0;
	while (pair_closest(&panel->down, paired, &now))
		continue;
	/* A finger lifts where it last was: some panels zero the position as it goes. */
	for (size_t old = 0; old < panel->down.count; old++)
		if (!paired[old])
			report_finger(panel, report, &panel->down.list[old], TACT_PHASE_RELEASE);
	for (struct finger *finger = now.list; finger < now.list + now.count; finger++) {
		if (!finger->number) {
			panel->last_number = panel->last_number % INT32_MAX + 1;
			finger->number = panel->last_number;
			report_finger(panel, report, finger, TACT_PHASE_PRESS);
		} else if (has_moved(&panel->down, finger)) {
			report_finger(panel, report, finger, TACT_PHASE_MOVE);
		}
	}
	panel->down = now;
	panel->list.count = 0;
	if (panel->clicked)
		report_control(
			report, TACT_PAD_TOUCHPAD,
			libevdev_get_event_value(panel->source->evdev, EV_KEY, BTN_LEFT) ? 1 : 0);
	panel->listed = panel->lifted = panel->clicked = false;
}

const struct decoder touch_decoder = {
	.state_size = sizeof(struct panel),
	.probe = probe,
	.event = take_event,
	.end_report = end_report,
};
