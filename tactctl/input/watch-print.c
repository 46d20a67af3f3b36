/*
 * What watch and replay print for each frame and command, as text or as JSON. Replay prints a line
 * for each frame, so that JSON is printed directly and not built with json-c.
 */
#include <inttypes.h>
#include <tact.h>

#include "protocol/event.h"
#include "tactctl/base/cli.h"
#include "tactctl/base/connection.h"
#include "tactctl/input/watch.h"

/* ---- Records, as --events prints them ---- */

enum column {
	POSITION = 1 << 0,
	DELTA = 1 << 1,
	VALUE = 1 << 2,
	CONTACT = 1 << 3,
	NAME = 1 << 4,
	FRACTION = 1 << 5, /* a position from 0 to 1 */
	SAMPLE = 1 << 6,
	BATTERY = 1 << 7,
};

static const struct {
	const char *name;
	uint32_t fields;
} record_types[] = {
	[TACT_RECORD_KEY] = { "key" },
	[TACT_RECORD_BUTTON] = { "button", POSITION },
	[TACT_RECORD_POINTER] = { "pointer", POSITION | DELTA },
	[TACT_RECORD_SCROLL] = { "scroll", POSITION | DELTA },
	[TACT_RECORD_TOUCH] = { "touch", CONTACT | POSITION },
	[TACT_RECORD_AXIS] = { "axis", VALUE },
	[TACT_RECORD_DEVICE_ADDED] = { "added", NAME },
	[TACT_RECORD_DEVICE_REMOVED] = { "removed" },
	[TACT_RECORD_GYRO] = { "gyro", SAMPLE },
	[TACT_RECORD_ACCELEROMETER] = { "accelerometer", SAMPLE },
	[TACT_RECORD_FINGER] = { "finger", CONTACT | FRACTION },
	[TACT_RECORD_BATTERY] = { "battery", BATTERY },
};

static const struct tact_record *next_event(const struct tact_frame *frame,
					    const struct tact_record *after)
{
	do
		after = tact_next_record(frame, after);
	while (after && (after->type >= LENGTH(record_types) || !record_types[after->type].name));
	return after;
}

/* Empty if the device was unplugged again within the frame. */
static const char *device_name(const struct tact *tact, uint32_t id)
{
	const struct tact_device *device = tact_device_by_id(tact, id);

	return device ? device->name : "";
}

static void print_record(const struct tact *tact, const struct tact_record *record)
{
	uint32_t fields = record_types[record->type].fields;

	printf("%s %u: %s", tact_device_kind_name(record->kind), record->device,
	       record_types[record->type].name);
	if (tact_control_name(record->control))
		printf(" %s", tact_control_name(record->control));
	else if (record->control)
		printf(" 0x%x", record->control);
	if (fields & CONTACT)
		printf(" %u", record->contact);
	if (phase_name(record->phase))
		printf(" %s", phase_name(record->phase));
	if (fields & DELTA)
		printf(" %+g,%+g", record->dx, record->dy);
	if (fields & POSITION && record->kind != TACT_DEVICE_PAD)
		printf(" at %.0f,%.0f", record->x, record->y);
	if (fields & FRACTION)
		printf(" at %.3f,%.3f", record->x, record->y);
	if (fields & SAMPLE)
		printf(" %+.2f,%+.2f,%+.2f for %.3g ms", record->x, record->y, record->z,
		       record->value * 1000);
	if (fields & BATTERY)
		printf(" %.0f%%%s", record->value, record->x != 0 ? ", charging" : "");
	if (fields & VALUE)
		printf(" %.3g", record->value);
	if (fields & NAME)
		printf(" %s", device_name(tact, record->device));
	if (record->player)
		printf(" (player %u)", record->player);
	putchar('\n');
}

static void print_record_json(const struct tact *tact, const struct tact_record *record)
{
	uint32_t fields = record_types[record->type].fields;

	printf("{\"type\":\"%s\",\"time_us\":%" PRIu64
	       ",\"device\":%u,\"kind\":\"%s\",\"player\":%u,\"modifiers\":%u",
	       record_types[record->type].name, record->time_us, record->device,
	       tact_device_kind_name(record->kind), record->player, record->modifiers);
	if (record->control)
		printf(",\"code\":%u", record->control);
	if (tact_control_name(record->control))
		printf(",\"control\":\"%s\"", tact_control_name(record->control));
	if (phase_name(record->phase))
		printf(",\"phase\":\"%s\"", phase_name(record->phase));
	if (record->keysym)
		printf(",\"keysym\":%u", record->keysym);
	if (fields & CONTACT)
		printf(",\"contact\":%u", record->contact);
	if (fields & (POSITION | FRACTION | SAMPLE))
		printf(",\"x\":%.7g,\"y\":%.7g", record->x, record->y);
	if (fields & SAMPLE)
		printf(",\"z\":%.7g,\"seconds\":%.7g", record->z, record->value);
	if (fields & BATTERY)
		printf(",\"battery\":%.0f,\"charging\":%s", record->value,
		       record->x != 0 ? "true" : "false");
	if (fields & DELTA)
		printf(",\"dx\":%.7g,\"dy\":%.7g", record->dx, record->dy);
	if (fields & VALUE)
		printf(",\"value\":%.7g", record->value);
	if (fields & NAME) {
		fputs(",\"name\":", stdout);
		cli_print_string(device_name(tact, record->device));
	}
	putchar('}');
}

/* One line each. */
static void print_records(const struct tact *tact, const struct tact_frame *frame)
{
	for (const struct tact_record *record = NULL; (record = next_event(frame, record));)
		print_record(tact, record);
}

static void print_records_json(const struct tact *tact, const struct tact_frame *frame)
{
	const char *separator = "";

	fputs(",\"records\":[", stdout);
	for (const struct tact_record *record = NULL; (record = next_event(frame, record));) {
		fputs(separator, stdout);
		print_record_json(tact, record);
		separator = ",";
	}
	putchar(']');
}

/* ---- Frames and commands ---- */

static bool action_changed(const struct watch *watch, const struct sample *before, size_t index)
{
	const struct tact_action_state *now = &watch->now.actions[index];
	const struct tact_action_state *was = &before->actions[index];

	if (now->presses || now->releases || now->cancels || now->repeats)
		return true;
	if (tact_map_relative(watch->map, tact_map_action(watch->map, index)))
		return now->value != 0;
	return now->held != was->held || now->value != was->value;
}

static bool pointer_moved(const struct tact_pointer *now, const struct tact_pointer *was)
{
	return now->dx || now->dy || now->x != was->x || now->y != was->y;
}

static bool sample_changed(const struct watch *watch, const struct sample *before)
{
	const struct tact_pointer *pointer = &watch->now.pointer;

	for (size_t i = 0; tact_map_action(watch->map, i); i++)
		if (action_changed(watch, before, i))
			return true;
	return pointer_moved(pointer, &before->pointer) || pointer->wheel != 0 ||
	       pointer->hwheel != 0;
}

static void print_sample_json(const struct watch *watch)
{
	const struct tact_pointer *pointer = &watch->now.pointer;

	printf(",\"wheel\":%.7g,\"hwheel\":%.7g,"
	       "\"pointer\":{\"x\":%.7g,\"y\":%.7g,\"dx\":%d,\"dy\":%d},\"actions\":{",
	       pointer->wheel, pointer->hwheel, pointer->x, pointer->y, pointer->dx, pointer->dy);
	for (size_t i = 0; tact_map_action(watch->map, i); i++) {
		const struct tact_action_state *action = &watch->now.actions[i];

		fputs(i ? "," : "", stdout);
		cli_print_string(tact_map_action(watch->map, i));
		printf(":{\"held\":%s,\"presses\":%u,\"releases\":%u,\"cancels\":%u,\"value\":%.7g",
		       action->held ? "true" : "false", action->presses, action->releases,
		       action->cancels, action->value);
		if (tact_map_option(watch->map, tact_map_action(watch->map, i), "repeat_hz") > 0)
			printf(",\"repeats\":%u", action->repeats);
		if (watch->now.press_times[i] >= 0)
			printf(",\"press_time\":%.3f", watch->now.press_times[i]);
		putchar('}');
	}
	puts("}}");
}

static void print_count(const char *what, uint32_t count)
{
	if (count)
		printf(" %s", what);
	if (count > 1)
		printf(" x%u", count);
}

static void print_sample_changes(const struct watch *watch, const struct sample *before)
{
	const struct tact_pointer *pointer = &watch->now.pointer;

	for (size_t i = 0; tact_map_action(watch->map, i); i++) {
		const struct tact_action_state *action = &watch->now.actions[i];

		if (!action_changed(watch, before, i))
			continue;
		printf("  %s=%.3g", tact_map_action(watch->map, i), action->value);
		print_count("pressed", action->presses);
		if (watch->now.press_times[i] >= 0)
			printf(" at %.3f", watch->now.press_times[i]);
		print_count("repeated", action->repeats);
		print_count("released", action->releases);
		print_count("cancelled", action->cancels);
		print_count("held", action->held);
	}
	if (pointer_moved(pointer, &before->pointer))
		printf("  pointer %.0f,%.0f (%+d,%+d)", pointer->x, pointer->y, pointer->dx,
		       pointer->dy);
	if (pointer->wheel != 0)
		printf("  wheel %+g", pointer->wheel);
	if (pointer->hwheel != 0)
		printf("  hwheel %+g", pointer->hwheel);
	putchar('\n');
}

/* Ends the line, and makes the sample the one that the next is compared with. */
static void print_sample(struct watch *watch, struct sample *before)
{
	if (watch->json)
		print_sample_json(watch);
	else
		print_sample_changes(watch, before);
	before->pointer = watch->now.pointer;
	for (size_t i = 0; tact_map_action(watch->map, i); i++)
		before->actions[i] = watch->now.actions[i];
}

static void print_text(const struct watch *watch, const struct tact_frame *frame)
{
	size_t length;
	const uint32_t *text = tact_text(frame, watch->context, &length);
	size_t size = 4 * length + 1;
	AUTO_FREE char *utf8 = malloc(size);

	if (!utf8)
		exit(cli_fail("out of memory"));
	tact_to_utf8(text, length, utf8, size);
	cli_print_string(utf8);
}

static bool has_text(const struct watch *watch, const struct tact_frame *frame)
{
	size_t length;

	tact_text(frame, watch->context, &length);
	return length;
}

static const struct tact_record *next_scan(const struct tact_frame *frame,
					   const struct tact_record *after)
{
	do
		after = tact_next_record(frame, after);
	while (after && after->type != TACT_RECORD_SCAN);
	return after;
}

/* A frame with no scan prints nothing here. */
static void print_scans(const struct tact_frame *frame, const char *first, const char *later,
			const char *last)
{
	char text[TACT_MAX_SCAN + 1];
	const char *before = first;

	for (const struct tact_record *scan = NULL; (scan = next_scan(frame, scan));
	     before = later) {
		int length = tact_scan_text(frame, scan, text, sizeof(text));

		fputs(before, stdout);
		cli_print_bytes(text, MAX(length, 0));
	}
	if (before != first)
		fputs(last, stdout);
}

static void print_edges(const struct watch *watch, const struct tact_frame *frame)
{
	struct tact_edge edge = { 0 };

	while (watch->edges && tact_next_edge(frame, watch->context, NULL, &edge)) {
		if (!watch->json) {
			printf("edge %s %s at %" PRIu64 " on device %u\n", edge.action,
			       phase_name(edge.phase), edge.time_us, edge.device);
			continue;
		}
		fputs("{\"type\":\"edge\",\"action\":", stdout);
		cli_print_string(edge.action);
		printf(",\"phase\":\"%s\",\"time_us\":%" PRIu64 ",\"device\":%u}\n",
		       phase_name(edge.phase), edge.time_us, edge.device);
	}
}

static void print_player(const struct watch *watch, uint32_t player, const char *news)
{
	if (watch->json)
		printf("{\"type\":\"player\",\"player\":%u,\"device\":\"%s\"}\n", player, news);
	else
		printf("player %u %s a device\n", player, news);
}

static void print_players(const struct watch *watch, const struct tact_frame *frame)
{
	for (uint32_t player = 1; watch->players && player <= TACT_MAX_PLAYERS; player++) {
		if (tact_player_state(frame, player) & TACT_PLAYER_LOST_DEVICE)
			print_player(watch, player, "lost");
		if (tact_player_state(frame, player) & TACT_PLAYER_REGAINED_DEVICE)
			print_player(watch, player, "regained");
	}
}

static void print_frame_json(struct watch *watch, const struct tact_frame *frame)
{
	struct tact_frame_info info = tact_frame_info(frame);

	fputs("{\"type\":\"frame\",\"text\":", stdout);
	print_text(watch, frame);
	print_scans(frame, ",\"scans\":[", ",", "]");
	printf(",\"dropped\":%u,\"overflowed\":%s", info.dropped,
	       info.overflowed ? "true" : "false");
	if (watch->events)
		print_records_json(watch->tact, frame);
	print_sample(watch, &watch->last_frame);
}

static void print_frame_changes(struct watch *watch, const struct tact_frame *frame)
{
	fputs("frame", stdout);
	if (has_text(watch, frame)) {
		fputs("  text ", stdout);
		print_text(watch, frame);
	}
	print_scans(frame, "  scan ", " ", "");
	print_count(" records dropped", tact_frame_info(frame).dropped);
	print_count(" kernel overflow", tact_frame_info(frame).overflowed);
	print_sample(watch, &watch->last_frame);
}

static void print_frame(struct watch *watch, const struct tact_frame *frame)
{
	struct tact_frame_info info = tact_frame_info(frame);

	if (info.polls)
		watch->now.pointer = tact_pointer(frame, watch->context);
	else
		watch->now.pointer = (struct tact_pointer){ .x = watch->last_frame.pointer.x,
							    .y = watch->last_frame.pointer.y };
	for (size_t i = 0; tact_map_action(watch->map, i); i++) {
		watch->now.actions[i] =
			tact_action(frame, watch->context, tact_map_action(watch->map, i));
		watch->now.press_times[i] = -1;
	}
	print_players(watch, frame);
	print_edges(watch, frame);

	bool changed = has_text(watch, frame) || next_scan(frame, NULL) || info.dropped ||
		       info.overflowed || sample_changed(watch, &watch->last_frame);

	if (!watch->json) {
		print_records(watch->tact, frame);
		if (changed)
			print_frame_changes(watch, frame);
	} else if (changed || next_event(frame, NULL)) {
		print_frame_json(watch, frame);
	}
}

static void print_command(struct watch *watch)
{
	struct tact_wide_command wide;

	tact_wide_get(watch->tact, watch->context, &wide);

	const struct tact_command *command = wide.parts;

	watch->now.pointer = command->pointer;
	for (size_t i = 0; tact_map_action(watch->map, i); i++) {
		const char *name = tact_map_action(watch->map, i);

		watch->now.actions[i] = tact_wide_action(&wide, watch->map, name);
		watch->now.press_times[i] = tact_wide_press_time(&wide, watch->map, name);
	}
	if (!sample_changed(watch, &watch->last_command))
		return;
	if (watch->json)
		printf("{\"type\":\"command\",\"tick\":%" PRIu64 ",\"folded\":%s", command->tick,
		       command->flags & TACT_COMMAND_FOLDED ? "true" : "false");
	else
		printf("tick %" PRIu64, command->tick);
	print_sample(watch, &watch->last_command);
}

static void print_focus(struct watch *watch, bool focused)
{
	if (focused == watch->focused)
		return;
	watch->focused = focused;
	if (watch->json)
		printf("{\"type\":\"focus\",\"focused\":%s}\n", focused ? "true" : "false");
	else
		puts(focused ? "focus gained" : "focus lost");
}

static void explain_silence(struct watch *watch)
{
	enum tact_status status = tact_status(watch->tact);

	if (status == TACT_STATUS_CONNECTING || status == TACT_STATUS_NOT_REQUESTED)
		return;
	if (status != watch->status && status != TACT_STATUS_FOCUSED)
		cli_note("hearing nothing: %s", tact_status_text(watch->tact));
	watch->status = status;
}

void watch_step(struct watch *watch)
{
	const struct tact_frame *frame = tact_update(watch->tact);
	bool focused = tact_frame_info(frame).focused;

	/* Print gaining focus before the input, and losing it after the cancels that this causes. */
	print_focus(watch, focused || watch->focused);
	print_frame(watch, frame);
	while (tact_next_tick(watch->tact))
		print_command(watch);
	print_focus(watch, focused);
	connection_print_warnings(watch->tact);
	explain_silence(watch);
}
