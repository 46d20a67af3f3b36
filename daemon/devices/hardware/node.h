/* What the files of this folder share: the hardware's state, and one /dev/input/event node's. */
#pragma once

#include <libevdev/libevdev.h>
#include <libinput.h>
#include <libudev.h>
#include <stddef.h>
#include <systemd/sd-login.h>

#include "common/clock.h"
#include "daemon/devices/classify.h"
#include "daemon/devices/hardware/hardware.h"
#include "daemon/devices/report.h"
#include "daemon/gamepad/database.h"

#define NODE_OF(job, member) ((struct node *)((char *)(job)-offsetof(struct node, member)))

struct evdev_reader;

/* What settings, the pad database and the desktop make of a node. A new plan reopens it. */
struct plan {
	const char *ignored; /* why, or NULL */
	uint32_t kind;
	uint32_t matched_kind; /* its kind before a mapping in settings made it a pad */
	enum reader reader;
	struct mapping mapping; /* empty if it has none */
};

enum grab { GRAB_OFF, GRAB_WAITING, GRAB_ON };

struct rumble {
	uint16_t strong, weak;
	uint16_t ms; /* 0 stops it */
};

/* It lives from one open to one close, and is freed by the last of its jobs. */
struct node {
	struct node *next;
	struct hardware *hardware;
	char *syspath;
	char path[32];
	char driver[32];
	uint64_t number; /* of its input device: the kernel counts these up and never reuses one */
	struct device_info info; /* as the kernel describes it */
	struct capabilities capabilities;
	struct classification class;
	bool tagged; /* udev has seen to it, which libinput insists on */
	struct plan plan;
	bool gone;

	/* The worker's own until open_job is done. */
	struct job open_job, close_job;
	int fd;
	int open_error;
	struct libevdev *evdev;
	uint32_t order;

	int error; /* why it is not read though it should be, as an errno */
	struct device *device; /* while it is read */
	struct libinput_device *libinput;
	struct tact_vector fingers[TACT_MAX_CONTACTS]; /* by slot, under libinput */
	uint64_t parting_us; /* under libinput, the last report that was the kernel's own... */
	struct control_set parted; /* ...and the releases in it that are held back */
	bool has_parted;
	bool unplugged; /* libinput has found it gone, which udev says only later */
	struct evdev_reader *reader;
	bool starting; /* libinput is about to ask for its fd */
	bool on_loan; /* libevdev reads it only until the keys that were down at the start come up */

	/* Asking the kernel which keys are down would drop those that wait unread in its buffer. */
	struct control_set held;
	uint32_t held_count;
	uint64_t echo_from_us, echo_until_us; /* keys that the daemon itself wrote */

	enum grab grab;
	bool letting_go; /* the grab only waits for a key to come up */
	uint64_t grab_deadline_us;
	struct control_set stranded; /* modifiers that the console saw go down but not come up */
	uint32_t leds, console_leds;

	struct job rumble_job;
	struct rumble rumble_wanted, rumble_sent;
	bool rumble_changed, rumble_busy;
	int16_t effect; /* the worker's own */
};

struct console {
	int fd;
	sd_event_source *source, *sessions_source, *switch_timer;
	sd_login_monitor *sessions;
	uint32_t vt;
	bool desktop;
	uint32_t switching_to; /* or 0 */
	int console_error, logind_error; /* why each refused that switch, as an errno */
};

struct hardware {
	struct devices *devices;
	sd_event *loop;
	struct node *nodes;
	int epoll_fd;
	size_t evdev_count;
	struct libinput *libinput;
	bool quirks_loaded;
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *monitor_source, *rescan_timer, *grab_timer, *parting_timer;
	struct pad_database database;
	struct console console;
	bool any_unplugged;
	bool timer_set; /* since the last read began */
	bool grabbing;
	bool grabs_waiting;
	uint64_t grab_timer_us;
	bool stopping;
};

static inline struct report node_report(struct node *node, uint64_t time_us)
{
	return (struct report){
		.queue = &node->hardware->devices->queue,
		.latest_us = &node->device->latest_us,
		.time_us = time_us,
		.device = node->device->info.public.id,
	};
}

static inline void node_report_overflow(struct node *node)
{
	struct report report = node_report(node, node->device->latest_us);

	report_add(&report, (struct event){ .type = EVENT_OVERFLOW });
	report_end(&report);
}

static inline uint64_t input_event_time_us(const struct input_event *event)
{
	return (uint64_t)event->input_event_sec * US_PER_S + (uint64_t)event->input_event_usec;
}

/* The kernel ends a report that it made up itself with a 1. */
static inline bool is_kernels_own(const struct input_event *end)
{
	return end->code == SYN_REPORT && end->value == 1;
}

/* Notes a key or button. False for a press that is only the echo of the daemon's own write. */
static inline bool node_note_key(struct node *node, uint32_t key, bool down, uint64_t time_us)
{
	bool is_tool = key >= BTN_DIGI && key < BTN_WHEEL;

	if (down && time_us >= node->echo_from_us && time_us <= node->echo_until_us)
		return false;
	/* To hear a node that refused the grab means that whoever had it has let go. */
	node->hardware->grabs_waiting |= node->grab == GRAB_OFF && node->hardware->grabbing;
	if (!is_tool && control_set_has(&node->held, key) != down) {
		node->held.words[key / 64] ^= UINT64_C(1) << key % 64;
		node->held_count = down ? node->held_count + 1 : node->held_count - 1;
	}
	return true;
}

/* hardware.c */

/* Whether a desktop is in front and settings have not opted in to reading under it. */
bool hardware_is_guarded(const struct hardware *hardware);
struct node *hardware_find(const struct devices *devices, uint32_t device);

/* Replaces a timer, which may be NULL. The handler is passed the hardware. */
void hardware_set_timer(struct hardware *hardware, sd_event_source **timer, uint64_t time_us,
			sd_event_time_handler_t handler);

/* read.c */
void hardware_read(struct hardware *hardware);

/* hotplug.c */
int hotplug_init(struct hardware *hardware);
void hotplug_finish(struct hardware *hardware);

/* Brings the nodes into line with udev and their plans, and tries again those that failed. */
void hotplug_rescan(struct hardware *hardware);
void hotplug_rescan_soon(struct hardware *hardware);

/* identify.c */

/* Fills in what sysfs says of a node, without opening it. False if that cannot be read. */
bool node_identify(struct node *node, struct udev_device *device);

/* How many identical devices the kernel made before this one. It may block. */
uint32_t node_count_elders(const struct node *node);
void node_plan(const struct node *node, struct plan *plan);

/* node.c */
void node_add(struct hardware *hardware, struct udev_device *device);
void node_remove(struct node *node);

/* Hands a node that is on loan to libinput. */
void node_end_loan(struct node *node);

/* Sends an event to the device, as a report of its own. */
void node_write(const struct node *node, uint16_t type, uint16_t code, int32_t value);

/* parting.c */
void parting_begin(struct hardware *hardware);

/* libinput-reader.c, libinput-events.c and libinput-marks.c */
int libinput_reader_init(struct hardware *hardware);
bool libinput_reader_add(struct node *node);
void libinput_reader_remove(struct node *node);
void libinput_reader_configure(const struct node *node);
void libinput_reader_read(struct hardware *hardware);
void libinput_reader_end_parting(struct node *node);
void libinput_marks_watch(struct hardware *hardware);

/* quirks.c: libinput_path_add_device(), with button debouncing turned off. */
struct libinput_device *quirks_add_device(struct hardware *hardware, const char *path);

/* evdev-reader.c */
int evdev_reader_add(struct node *node);
void evdev_reader_remove(struct node *node);
void evdev_reader_end_parting(struct node *node);

/* Reports the keys and axes that were already away from rest. */
void evdev_reader_inherit(struct node *node);

/* False if the device has gone. */
bool evdev_reader_read(struct node *node);

/* grab.c */

/* Grabs or lets go of each node, as far as held keys allow. */
void grabs_update(struct hardware *hardware);
void grab_release(struct node *node);

/* console.c */
void console_init(struct hardware *hardware);
void console_finish(struct console *console);
