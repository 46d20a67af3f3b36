/*
 * Everything that touches hardware, behind one interface. Real and virtual devices, layouts and
 * the console come out as one stream of events; grabs, LEDs and rumble go in.
 */
#pragma once

#include <json.h>
#include <poll.h>
#include <systemd/sd-event.h>

#include "daemon/config/settings.h"
#include "protocol/event.h"

struct devices;

struct devices_options {
	sd_event *loop; /* for all but the reading of input: hotplug, the console, timers */
	const struct settings *settings; /* borrowed until replaced */
	bool hardware; /* false: virtual devices only, and no console */
	/* Told each new warning once, after it is logged, so that clients can hear of it. */
	void (*warn)(void *data, const char *text);
	void *data;
};

/* Logs the cause of a failure. The first events read are layout 0 and the console. */
int devices_create(struct devices **devices, const struct devices_options *options);
void devices_destroy(struct devices *devices);

/* Applies new settings live. On failure the old ones stay, and error has the cause. */
int devices_reconfigure(struct devices *devices, const struct settings *settings, char *error,
			size_t size);

/* Each reader has a descriptor of its own, since an epoll around both would delay every press. */
enum { DEVICES_FD_LIBINPUT, DEVICES_FD_LIBEVDEV, DEVICES_FD_COUNT };

/* What to poll for input. It never changes, and is -1 with no hardware. */
void devices_watch(const struct devices *devices, struct pollfd fds[DEVICES_FD_COUNT]);

/* Reads those with revents. Returns whether it set a timer, which the loop must then arm. */
bool devices_read(struct devices *devices, const struct pollfd fds[DEVICES_FD_COUNT]);

/*
 * Takes the events that devices_read(), the loop and the calls below have queued, in time order.
 * They are valid until it is next called.
 */
size_t devices_take(struct devices *devices, const struct event **events);

/* Whether an event was ever lost for want of memory. */
bool devices_lost_event(const struct devices *devices);

/* Whether a client has the seat. Letting go also stops all rumble. */
void devices_set_grabbed(struct devices *devices, bool grabbed);

enum device_led { DEVICE_LED_NUM = 1 << 0, DEVICE_LED_CAPS = 1 << 1, DEVICE_LED_SCROLL = 1 << 2 };

/* These ignore a device that is gone or cannot do it. LEDs show while the device is grabbed. */
void devices_set_leds(struct devices *devices, uint32_t device, uint32_t leds);
void devices_rumble(struct devices *devices, uint32_t device, float strong, float weak,
		    uint32_t ms);
void devices_stop_rumble(struct devices *devices);

/* Remembers a player that the engine has already applied. */
void devices_remember_player(struct devices *devices, uint32_t device, uint32_t player);

/* Forgets the players of all devices that are not plugged in. */
void devices_forget_absent_players(struct devices *devices);

/* Ctrl+Alt+Fn was pressed on this device, and the kernel may not have seen it. */
void devices_switch_vt(struct devices *devices, uint32_t device, uint32_t vt);

/* The virtual terminal that a process runs on, or 0. */
uint32_t devices_vt_of_process(const struct devices *devices, pid_t pid);

/*
 * Queues a virtual device and returns its id, or a negative errno with the cause in error. With
 * "layout" NULL it gets its settings and player as a real one would; otherwise it is a recorded
 * device that keeps what info says and types in that layout. Its input goes straight to the engine.
 */
struct layout_names;
int devices_add_virtual(struct devices *devices, const struct device_info *info,
			const struct layout_names *layout, char *error, size_t size);
void devices_remove_virtual(struct devices *devices, uint32_t device);

/* The warnings that still apply, for a client that connects later. NULL past the end. */
const char *devices_warning(const struct devices *devices, size_t index);

/* Adds "devices", "console", "layout" and "problems" to the daemon's status. */
void devices_describe(const struct devices *devices, json_object *status);
