#include "tactctl/run/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/uinput.h>
#include <math.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "libclient/api/connection.h"
#include "protocol/address.h"
#include "tactctl/run/joystick.h"

/* ---- Making it ---- */

#define OPENING_US (100 * US_PER_MS)
#define UDEV_TIMEOUT_MS 30000
#define UDEV_POLL_MS 2

static struct libevdev *describe(const struct output *output)
{
	const struct shape *shape = output->shape;
	struct libevdev *evdev = libevdev_new();
	char name[64];

	if (!evdev)
		return NULL;
	if (output->joystick) {
		joystick_describe(output->joystick, evdev);
		return evdev;
	}
	snprintf(name, sizeof(name), shape->numbers_its_name && output->player > 1 ? "%s %u" : "%s",
		 shape->name, output->player);
	libevdev_set_name(evdev, name);
	libevdev_set_id_bustype(evdev, shape->id.bustype);
	libevdev_set_id_vendor(evdev, shape->id.vendor);
	libevdev_set_id_product(evdev, shape->id.product);
	libevdev_set_id_version(evdev, shape->id.version);
	shape->describe(evdev);
	return evdev;
}

static int create_device(struct output *output)
{
	struct libevdev *evdev = describe(output);
	char phys[64];
	int result = -ENOMEM;

	snprintf(phys, sizeof(phys), RUN_PHYS_PREFIX "%d/%s", getpid(), output->label);
	output->fd = open(UINPUT_PATH, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (output->fd < 0 || ioctl(output->fd, UI_SET_PHYS, phys) < 0)
		result = -errno;
	else if (evdev)
		result = libevdev_uinput_create_from_device(evdev, output->fd, &output->uinput);
	output->talks_back = evdev && (libevdev_has_event_type(evdev, EV_FF) ||
				       libevdev_has_event_type(evdev, EV_LED));
	libevdev_free(evdev);
	return result == 0 && !libevdev_uinput_get_devnode(output->uinput) ? -ENODEV : result;
}

static void name_nodes(struct output *output)
{
	struct reading *reading = &output->reading;
	char pattern[PATH_MAX];
	glob_t found = { 0 };

	snprintf(reading->nodes[0].name, sizeof(reading->nodes[0].name), "%s",
		 file_name_of(libevdev_uinput_get_devnode(output->uinput)));
	snprintf(pattern, sizeof(pattern), "%s/%s[0-9]*",
		 libevdev_uinput_get_syspath(output->uinput),
		 output->shape == &mouse_shape ? "mouse" : "js");
	if (*output->old_label && glob(pattern, 0, NULL, &found) == 0)
		snprintf(reading->nodes[1].name, sizeof(reading->nodes[1].name), "%s",
			 file_name_of(found.gl_pathv[0]));
	globfree(&found);
}

bool output_create(struct output *output)
{
	int result = create_device(output);

	if (result < 0) {
		cli_fail("cannot make the virtual %s: %s", output->shape->label, strerror(-result));
		return false;
	}
	forces_init(&output->forces);
	name_nodes(output);
	readers_add(output->readers, &output->reading);
	return true;
}

void output_destroy(struct output *output)
{
	if (!output)
		return;
	list_remove(&output->reading.link);
	libevdev_uinput_destroy(output->uinput);
	close_file(&output->fd);
	joystick_destroy(output->joystick);
	typist_finish(&output->typist);
	stretcher_finish(&output->stretcher);
	free(output);
}

bool output_find_udev_entry(const struct output *output, char path[64])
{
	struct stat node, entry;

	if (stat(libevdev_uinput_get_devnode(output->uinput), &node) < 0)
		return false;
	snprintf(path, 64, "/run/udev/data/c%u:%u", major(node.st_rdev), minor(node.st_rdev));

	/* An entry that is older than the node is that of an earlier device with its number. */
	return stat(path, &entry) == 0 && (entry.st_mtim.tv_sec != node.st_mtim.tv_sec ?
						   entry.st_mtim.tv_sec > node.st_mtim.tv_sec :
						   entry.st_mtim.tv_nsec >= node.st_mtim.tv_nsec);
}

bool output_wait_until_usable(const struct output *output)
{
	const char *node = libevdev_uinput_get_devnode(output->uinput);
	uint64_t deadline_us = clock_deadline_us(UDEV_TIMEOUT_MS);
	char entry[64];

	while (access("/run/udev/control", F_OK) == 0 && !output_find_udev_entry(output, entry)) {
		if (clock_now_us() > deadline_us) {
			cli_fail(
				"udev has not announced %s; \"udevadm settle\" shows if it is stuck",
				node);
			return false;
		}
		poll(NULL, 0, UDEV_POLL_MS);
	}
	if (access(node, R_OK | W_OK) == 0)
		return true;
	cli_fail("%s, the virtual %s: %m; add this user to the group \"input\", then log in again",
		 node, output->shape->label);
	return false;
}

/* ---- What waits ---- */

/* Fingers cannot queue this many changes, but an arcade stick's own autofire can. */
#define PILED_UP_CHANGES 64

void output_add(struct output *output, struct change change)
{
	if (!stretcher_add(&output->stretcher, change))
		cli_note("warning: input is lost: the virtual %s is limited to %d unread changes",
			 output->shape->label, MAX_WAITING_CHANGES);
	if (output->stretcher.count > PILED_UP_CHANGES && output->shape == &pad_shape &&
	    !output->stretcher.awaits_read && !output->has_warned) {
		cli_note(
			"warning: player %u's presses come faster than --tap lets them through, so "
			"they are late; give a smaller one",
			output->player);
		output->has_warned = true;
	}
}

static float value_at(int32_t level)
{
	return (float)CLAMP(level, -FULL_LEVEL, FULL_LEVEL) / FULL_LEVEL;
}

void output_add_level(struct output *output, uint16_t axis, int32_t level)
{
	float before = value_at(output->levels[axis]);

	output->levels[axis] += level;
	if (value_at(output->levels[axis]) != before)
		output_add(output,
			   (struct change){ CHANGE_AXIS, axis, value_at(output->levels[axis]) });
}

/* ---- Writing ---- */

static void end_report(struct writer *writer)
{
	if (writer->count && writer->events[writer->count - 1].type != EV_SYN)
		writer_add(writer, EV_SYN, SYN_REPORT, 0);
}

/* Returns false if another terminal is in front, so that a keyboard's presses had to be left out. */
static bool write_events(struct output *output)
{
	struct writer *writer = &output->writer;
	bool is_whole = true;

	end_report(writer);
	if (!writer->count)
		return true;
	readers_follow_reads(output->readers, clock_now_us());
	if (output->console)
		is_whole = console_write_unheard(output->console, output->fd, writer->events,
						 writer->count);
	else
		(void)!write(output->fd, writer->events, writer->count * sizeof(*writer->events));
	if (is_whole)
		reading_note_write(&output->reading, writer->count, clock_now_us());
	writer->count = 0;
	/* Nothing waits for a device that nobody has open, so make sure that it is still so. */
	if (!output->reading.open_count)
		readers_follow_opens(output->readers);
	return is_whole;
}

void output_write_report(struct output *output)
{
	write_events(output);
}

/* Each button has a report to itself, since readers differ on the order within one. */
static void encode(struct output *output, const struct change *change)
{
	struct writer *writer = &output->writer;

	if (writer->count + MAX_CHANGE_EVENTS > LENGTH(writer->events))
		write_events(output);
	if (change->type == CHANGE_BUTTON || change->type == CHANGE_AXIS)
		writer->values[change->control] = change->value;
	if (change->type == CHANGE_BUTTON && output->shape == &keyboard_shape)
		typist_note_key(&output->typist, change->control, change->value != 0);

	struct change own = *change;

	if (output->joystick && change->type == CHANGE_AXIS)
		own.value = joystick_unscale(output->joystick, change->control, change->value);
	output->shape->encode(writer, &own);
	if (change->type == CHANGE_BUTTON || change->type == CHANGE_REPEAT)
		end_report(writer);
}

/* The kernel drops all that a reader has not taken when its buffer is full. */
static bool has_room(const struct output *output)
{
	uint64_t unread = output->reading.written - output->reading.seen + output->writer.count;

	return unread + MAX_CHANGE_EVENTS < output->shape->buffer_size ||
	       stretcher_is_flooded(&output->stretcher);
}

/*
 * Text fills only half of the buffer, in case the program has merely paused in reading the last of it.
 * Returns false if it must wait.
 */
static bool type_batch(struct output *output)
{
	struct typist *typist = &output->typist;
	size_t half = output->shape->buffer_size / 2 - 1;

	write_events(output);

	uint64_t unread = output->reading.written - output->reading.read;

	if (unread > half / 2)
		return false;

	const char *rest = typist_fill(typist, &output->writer, half - (size_t)unread);

	if (!write_events(output))
		return false;
	typist_advance(typist, rest);
	output->stretcher.is_typing = typist->text;
	return true;
}

/* A program that has not read a press by then is said not to. */
#define TRACE_PATIENCE_US US_PER_S

static void tell(struct output *output, const char *fate)
{
	char spelling[CONTROL_NAME_SIZE];
	uint16_t control = output->traced_control;

	connection_tell(output->tact, control, "wrote %s to /dev/input/tact-%s, %s",
			output->shape == &touchscreen_shape ? "a touch" :
							      control_spelling(control, spelling),
			output->label, fate);
	output->traced_us = 0;
}

static void begin_trace(struct output *output, uint16_t control)
{
	if (output->traced_us)
		tell(output, "and goes on with the next press");
	output->traced_control = output->shape == &touchscreen_shape ? 0 : control;
	output->traced_mark = output->reading.written;
	output->traced_us = output->reading.written_us;
}

bool output_follow_trace(struct output *output, uint64_t *wake_us)
{
	const struct reading *reading = &output->reading;

	readers_follow_reads(output->readers, clock_now_us());
	if (!reading->open_count)
		tell(output, "which the program has not opened");
	else if (reading->has_reader && reading->seen >= output->traced_mark)
		tell(output, "and the program has read it");
	else if (clock_now_us() >= output->traced_us + TRACE_PATIENCE_US)
		tell(output, "which the program has open but is not reading");
	else
		*wake_us = MIN(*wake_us, output->traced_us + TRACE_PATIENCE_US);
	return output->traced_us;
}

/* Returns false if nothing is due. */
static bool write_next(struct output *output, uint64_t now_us, uint64_t *wake_us)
{
	struct change change;

	if (!has_room(output) || !stretcher_take(&output->stretcher, now_us, &change, wake_us))
		return false;
	if (change.type == CHANGE_TEXT) {
		typist_begin(&output->typist, change.text);
		output->stretcher.is_typing = output->typist.text;
		return true;
	}
	encode(output, &change);
	if (change.is_edge) {
		write_events(output);
		stretcher_note_sent(&output->stretcher, change.control, output->reading.written_us,
				    output->reading.written);
		if (output->tact->is_traced && fabsf(change.value) >= 0.5F)
			begin_trace(output, change.control);
	}
	return true;
}

/* A program throws away what is there while it opens a device. */
static bool awaits_opening(struct output *output, uint64_t *wake_us)
{
	if (!output->opened_by_us)
		return false;

	uint64_t now_us = clock_now_us();

	if (output->reading.open_count)
		output->opened_by_us = MIN(output->opened_by_us, now_us + OPENING_US);
	if (now_us < output->opened_by_us)
		*wake_us = MIN(*wake_us, output->opened_by_us);
	else
		output->opened_by_us = 0;
	return output->opened_by_us;
}

bool output_flush(struct output *output, bool only_text, uint64_t *wake_us)
{
	struct stretcher *stretcher = &output->stretcher;
	uint64_t settled_us = NEVER;

	if (awaits_opening(output, wake_us))
		return false;
	for (bool went_on = true; went_on && (stretcher->count || stretcher->is_typing);) {
		uint64_t now_us = clock_now_us();

		settled_us = reading_update(&output->reading, now_us);
		stretcher->read_mark = output->reading.read;
		went_on = (!only_text && write_next(output, now_us, wake_us)) ||
			  (stretcher->is_typing && type_batch(output));
	}
	write_events(output);

	bool waits = stretcher->is_typing || (!only_text && stretcher->count &&
					      (stretcher->awaits_read || !has_room(output)));

	if (waits)
		*wake_us = MIN(*wake_us, settled_us);
	return waits;
}

void output_lift_all(struct output *output)
{
	uint64_t now_us = clock_now_us();

	for (uint16_t control = 0; control < FIRST_PART; control++) {
		uint16_t type = control_is_axis(control) ? CHANGE_AXIS : CHANGE_BUTTON;

		if (!writer_is_down(&output->writer, control))
			continue;
		encode(output, &(struct change){ type, control, .is_cancel = true });
		stretcher_lift(&output->stretcher, control, now_us);
	}
	write_events(output);
	if (output->joystick)
		joystick_add_rest(output->joystick, &output->writer);
	write_events(output);
}

/* ---- What comes back ---- */

void output_serve(struct output *output)
{
	for (struct input_event event; read(output->fd, &event, sizeof(event)) == sizeof(event);) {
		if (event.type != EV_LED) {
			forces_take_event(&output->forces, output->fd, &event, clock_now_us());
			continue;
		}
		output->own_lights |= 1U << event.code;
		output->lights &= ~(1U << event.code);
		output->lights |= (uint32_t)(event.value != 0) << event.code;
	}
}
