#include "daemon/evdev/notes.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/evdev/libinput-hook.h"

/* ---- The state before the backlog ---- */

/* Until the main thread starts to read, several threads add to a backlog. */
static pthread_mutex_t gathering = PTHREAD_MUTEX_INITIALIZER;

static uint32_t slot_count(const struct libevdev *evdev)
{
	return (uint32_t)CLAMP(libevdev_get_num_slots(evdev), 0, NOTED_SLOTS);
}

void notes_begin(struct node_notes *notes, const struct libevdev *evdev)
{
	for (uint32_t code = 0; code < ABS_MT_SLOT; code++)
		notes->axes[code] = libevdev_get_event_value(evdev, EV_ABS, code);
	notes->axes[ABS_MT_SLOT] = libevdev_get_current_slot(evdev);
	for (uint32_t slot = 0; slot < slot_count(evdev); slot++)
		for (uint32_t code = FIRST_SLOT_AXIS; code <= ABS_MT_TOOL_Y; code++)
			notes->slots[slot][code - FIRST_SLOT_AXIS] =
				libevdev_get_slot_value(evdev, slot, code);
	notes->knows_axes = true;
	notes->version = NOTES_VERSION;
}

static void note_axis(struct node_notes *notes, const struct input_event *event)
{
	uint32_t slot = (uint32_t)notes->axes[ABS_MT_SLOT];

	if (event->code < FIRST_SLOT_AXIS)
		notes->axes[event->code] = event->value;
	else if (event->code < ABS_CNT && slot < NOTED_SLOTS)
		notes->slots[slot][event->code - FIRST_SLOT_AXIS] = event->value;
}

/* Past the end there are only zeros, so that a read which a kill cut short can be found. */
static void empty_backlog(struct node_notes *notes)
{
	atomic_signal_fence(memory_order_seq_cst);
	memset(notes->events, 0, notes->count * sizeof(*notes->events));
	atomic_signal_fence(memory_order_seq_cst);
	notes->count = 0;
	atomic_signal_fence(memory_order_seq_cst);
	notes->first = notes->next = 0;
}

void notes_take_over(struct node_notes *notes)
{
	notes->count = MIN(notes->count, MAX_BACKLOG);
	while (notes->count < MAX_BACKLOG && input_event_time_us(&notes->events[notes->count]))
		notes->count++;
	if (notes->first >= notes->count)
		empty_backlog(notes);
	notes->next = notes->first;
	notes->follows_nudge = false;
}

static bool gather(struct node_notes *notes, int fd)
{
	while (notes->count < MAX_BACKLOG) {
		ssize_t size = read(fd, &notes->events[notes->count],
				    (MAX_BACKLOG - notes->count) * sizeof(*notes->events));

		if (size <= 0)
			return size < 0 && errno == EAGAIN;
		notes->count += (uint32_t)((size_t)size / sizeof(*notes->events));
	}
	return false;
}

bool notes_gather(struct node_notes *notes, int fd)
{
	pthread_mutex_lock(&gathering);

	bool goes_on = gather(notes, fd);

	pthread_mutex_unlock(&gathering);
	return goes_on;
}

uint64_t notes_first_event_us(const struct node_notes *notes)
{
	pthread_mutex_lock(&gathering);

	uint64_t time_us = notes_have_backlog(notes) ?
				   input_event_time_us(&notes->events[notes->next]) :
				   NEVER;

	pthread_mutex_unlock(&gathering);
	return time_us;
}

static void rewind_slots(const struct node_notes *notes, struct libevdev *evdev)
{
	for (uint32_t slot = 0; slot < slot_count(evdev); slot++)
		for (uint32_t code = FIRST_SLOT_AXIS; code <= ABS_MT_TOOL_Y; code++)
			libevdev_set_slot_value(evdev, slot, code,
						notes->slots[slot][code - FIRST_SLOT_AXIS]);
	if (slot_count(evdev))
		libevdev_set_event_value(evdev, EV_ABS, ABS_MT_SLOT, notes->axes[ABS_MT_SLOT]);
}

/* What the backlog does not mention is as the kernel says, so a lost release leaves nothing stuck. */
void notes_rewind(struct node_notes *notes, struct libevdev *evdev, int fd)
{
	pthread_mutex_lock(&gathering);
	gather(notes, fd);
	for (uint32_t i = notes->count; i-- > notes->next;) {
		const struct input_event *event = &notes->events[i];

		if (event->type == EV_KEY || event->type == EV_SW)
			libevdev_set_event_value(evdev, event->type, event->code,
						 event->value != 1);
		else if (event->type == EV_ABS && event->code < ABS_MT_SLOT && notes->knows_axes)
			libevdev_set_event_value(evdev, EV_ABS, event->code,
						 notes->axes[event->code]);
	}
	if (notes->knows_axes)
		rewind_slots(notes, evdev);
	else
		notes_begin(notes, evdev);
	pthread_mutex_unlock(&gathering);
	libevdev_change_fd(evdev, fd);
}

/* ---- Reading ---- */

static bool is_sync(const struct input_event *event, uint16_t code)
{
	return event->type == EV_SYN && event->code == code;
}

static bool is_press(const struct input_event *event)
{
	return event->type == EV_KEY && event->value == 1;
}

static void forget_what_was_read(struct node_notes *notes)
{
	notes->first = notes->next;
	if (notes->next == notes->count)
		empty_backlog(notes);
}

static uint64_t last_press_us(const struct node_notes *notes, uint32_t before)
{
	for (uint32_t i = before; i-- > notes->first;)
		if (is_press(&notes->events[i]) || is_sync(&notes->events[i], SYN_DROPPED))
			return input_event_time_us(&notes->events[i]);
	return 0;
}

bool notes_follow_scan(struct node_notes *notes, const struct device_info *info, uint64_t now_us)
{
	if (notes->first < notes->next &&
	    now_us >= last_press_us(notes, notes->next) + device_scan_pause_us(info))
		forget_what_was_read(notes);
	return notes->first < notes->next;
}

/* The event is the last one read of the backlog. */
static void follow_scanner(struct node_notes *notes, const struct device_info *info,
			   const struct input_event *event)
{
	uint32_t place = notes->next - 1;
	bool is_under_way = input_event_time_us(event) <
			    last_press_us(notes, place) + device_scan_pause_us(info);

	if (!is_under_way)
		notes->first = place;
	if (is_press(event) ? device_scan_ends_with(info, event->code) :
			      !is_under_way && !is_sync(event, SYN_DROPPED))
		forget_what_was_read(notes);
}

/*
 * A scanner is read straight into its backlog, so that no kill can take a key out of a scan. A scan
 * too long to keep gives way to a mark of loss, and the next daemon would drop its rest.
 */
static int read_scanner(struct node_notes *notes, int fd)
{
	if (notes->count == MAX_BACKLOG) {
		struct input_event mark = notes->events[MAX_BACKLOG - 1];

		forget_what_was_read(notes);
		mark.type = EV_SYN;
		mark.code = SYN_DROPPED;
		notes->events[0] = mark;
		notes->next = notes->count = 1;
	}
	gather(notes, fd);
	return notes_have_backlog(notes) ? 0 : -errno;
}

/* Does to the view what reading the event would have. False if that would have left it out. */
static bool apply(struct libevdev *evdev, const struct input_event *event)
{
	if (event->type == EV_KEY || event->type == EV_ABS || event->type == EV_SW)
		return libevdev_set_event_value(evdev, event->type, event->code, event->value) == 0;
	return libevdev_has_event_code(evdev, event->type, event->code);
}

/*
 * The events that follow an overflow are good, and may be coins. So they are read, and only then is
 * libevdev told, since it drops all that waits. A scanner's overflow also shows in its place.
 */
static int take_from_backlog(struct node_notes *notes, const struct device_info *info,
			     struct libevdev *evdev, struct input_event *event)
{
	*event = notes->events[notes->next++];
	if (!is_sync(event, SYN_DROPPED))
		return apply(evdev, event) ? LIBEVDEV_READ_STATUS_SUCCESS : -EINTR;
	notes->has_overflowed = true;
	return device_is_scanner(info) ? LIBEVDEV_READ_STATUS_SUCCESS : -EINTR;
}

static int take_from_kernel(struct node_notes *notes, struct libevdev *evdev, unsigned flags,
			    struct input_event *event)
{
	if (!notes->has_overflowed)
		return unhooked_next_event(evdev, flags, event);
	notes->has_overflowed = false;

	int status = unhooked_next_event(evdev, LIBEVDEV_READ_FLAG_FORCE_SYNC, event);
	uint64_t now_us = clock_now_us();

	*event = (struct input_event){ .type = EV_SYN, .code = SYN_DROPPED };
	event->input_event_sec = (__typeof__(event->input_event_sec))(now_us / US_PER_S);
	event->input_event_usec = (__typeof__(event->input_event_usec))(now_us % US_PER_S);
	return status;
}

/* -EINTR stands for an event that is left out. */
static int take_event(struct node_notes *notes, const struct device_info *info,
		      struct libevdev *evdev, unsigned flags, struct input_event *event)
{
	bool reads_scanner = device_is_scanner(info) && !notes_have_backlog(notes) &&
			     !notes->has_overflowed && !(flags & LIBEVDEV_READ_FLAG_SYNC);
	int status = reads_scanner ? read_scanner(notes, libevdev_get_fd(evdev)) : 0;
	bool is_old = notes_have_backlog(notes);

	if (status == 0)
		status = is_old ? take_from_backlog(notes, info, evdev, event) :
				  take_from_kernel(notes, evdev, flags, event);
	if (status < 0 && !is_old)
		return status;
	if (is_old && device_is_scanner(info))
		follow_scanner(notes, info, event);
	else if (is_old)
		forget_what_was_read(notes);
	if (event->type == EV_ABS)
		note_axis(notes, event);

	bool ends_nudge = notes->follows_nudge && is_sync(event, SYN_REPORT);

	notes->follows_nudge = is_sync(event, NUDGE_CODE);
	return notes->follows_nudge || ends_nudge ? -EINTR : status;
}

int notes_next_event(struct node_notes *notes, const struct device_info *info,
		     struct libevdev *evdev, unsigned flags, struct input_event *event)
{
	int status;

	do
		status = take_event(notes, info, evdev, flags, event);
	while (status == -EINTR);
	return status;
}
