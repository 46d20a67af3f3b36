/* All real devices, as the layers above see them. Their input goes to the registry's queue. */
#pragma once

#include <poll.h>

#include "daemon/evdev/nodes.h"

/* Keeps the list of nodes in step with udev, as devices are plugged in and out. */
struct discovery {
	struct nodes *nodes;
	struct udev *udev;
	struct udev_monitor *hotplug;
	struct loop_watch watch;
	struct loop_timer rescan_timer;
};

struct hardware {
	struct nodes nodes;
	struct discovery discovery;
	bool wants_grabs;
	bool desktop_in_front;
};

/* Logs the cause of a failure. No node is opened until hardware_configure(). */
int hardware_create(struct hardware **hardware, struct loop *loop, struct device_registry *registry,
		    struct keeper *keeper, struct worker_pool *pool);
void hardware_destroy(struct hardware *hardware);

/* Takes a configuration, which is borrowed until replaced, and opens the nodes to be read. */
void hardware_configure(struct hardware *hardware, const struct configuration *configuration);

/* Under a desktop only pads are read and nothing is grabbed, unless the settings opt in. */
void hardware_set_desktop(struct hardware *hardware, bool in_front);

/* Tries again to open the nodes that failed, since their permissions may have changed. */
void hardware_retry(struct hardware *hardware);

void hardware_set_grabbed(struct hardware *hardware, bool grabbed);

/* Each reader has a descriptor of its own, since an epoll around both would delay every press. */
enum { HARDWARE_FD_LIBINPUT, HARDWARE_FD_LIBEVDEV, HARDWARE_FD_COUNT };

/* What to poll for input. It never changes. */
void hardware_watch(const struct hardware *hardware, struct pollfd fds[HARDWARE_FD_COUNT]);

/* Reads the descriptors that have revents. */
void hardware_read(struct hardware *hardware, const struct pollfd fds[HARDWARE_FD_COUNT]);

/* These ignore a device that is gone or cannot do it. */
void hardware_set_leds(struct hardware *hardware, uint32_t device, uint32_t leds);
void hardware_rumble(struct hardware *hardware, uint32_t device, float strong, float weak,
		     uint32_t ms);
void hardware_play_force(struct hardware *hardware, uint32_t device, uint32_t slot,
			 const struct tact_force *force);
void hardware_set_lights(struct hardware *hardware, uint32_t device, uint32_t player,
			 uint32_t colour);

/* Stops every device's rumble, forces and autocentre. */
void hardware_stop_feedback(struct hardware *hardware);

/* Sensors are read, and batteries are read again now and then, only while someone wants them. */
void hardware_set_demand(struct hardware *hardware, bool sensors, bool batteries);

/* Starts to read the batteries that have not just been read. The second says if any is not done. */
void hardware_read_batteries(struct hardware *hardware);
bool hardware_is_reading_batteries(const struct hardware *hardware);
