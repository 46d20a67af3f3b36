#include "tactctl/watch-record.h"

#include <inttypes.h>

#include "protocol/event.h"
#include "tactctl/cli.h"

enum field {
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
} types[] = {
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

const struct tact_record *watch_next_event(const struct tact_frame *frame,
					   const struct tact_record *after)
{
	do
		after = tact_next_record(frame, after);
	while (after && (after->type >= LENGTH(types) || !types[after->type].name));
	return after;
}

/* Empty if the device was unplugged again within the frame. */
static const char *device_name(const struct tact *tact, uint32_t id)
{
	const struct tact_device *device = tact_device_by_id(tact, id);

	return device ? device->name : "";
}

static void print_line(const struct tact *tact, const struct tact_record *record)
{
	uint32_t fields = types[record->type].fields;

	printf("%s %u: %s", tact_device_kind_name(record->kind), record->device,
	       types[record->type].name);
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

static void print_object(const struct tact *tact, const struct tact_record *record)
{
	uint32_t fields = types[record->type].fields;

	printf("{\"type\":\"%s\",\"time_us\":%" PRIu64
	       ",\"device\":%u,\"kind\":\"%s\",\"player\":%u,\"modifiers\":%u",
	       types[record->type].name, record->time_us, record->device,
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

void watch_print_records(const struct tact *tact, const struct tact_frame *frame)
{
	for (const struct tact_record *record = NULL; (record = watch_next_event(frame, record));)
		print_line(tact, record);
}

void watch_print_records_json(const struct tact *tact, const struct tact_frame *frame)
{
	const char *separator = "";

	fputs(",\"records\":[", stdout);
	for (const struct tact_record *record = NULL; (record = watch_next_event(frame, record));) {
		fputs(separator, stdout);
		print_object(tact, record);
		separator = ",";
	}
	putchar(']');
}
