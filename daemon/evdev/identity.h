/* What sysfs and udev say of a /dev/input/event node. Reading it needs no permission. */
#pragma once

#include <libudev.h>

#include "daemon/evdev/classify.h"
#include "protocol/event.h"

/* What udev's rules have said of a node. They can change it while the node stays. */
struct udev_verdict {
	bool is_done; /* libinput refuses a node that udev has not yet tagged */
	bool on_other_seat;
	bool libinput_ignores;
	bool has_calibration;
	float calibration[6];
};

struct node_identity {
	char path[32]; /* in /dev/input */
	char driver[32];
	char parent[256]; /* the hardware that it is a node of, in sysfs; "" for one from uinput */
	bool is_hid;
	uint64_t number; /* of its input device: the kernel counts these up and never reuses one */
	struct device_info info;
	struct capabilities capabilities;
	struct classification class;
	struct udev_verdict udev;
};

/* False if sysfs cannot be read. The path is filled in even then. */
bool identity_read(struct node_identity *identity, struct udev_device *device);

/* Whether udev now says anything else of the node. */
bool identity_is_outdated(const struct node_identity *identity, struct udev_device *device);

/* Whether two nodes belong to one physical device. */
bool identities_are_one_device(const struct node_identity *a, const struct node_identity *b);

/* How many identical devices the kernel made before this one. It may block. */
uint32_t identity_instance_index(const struct node_identity *identity);
