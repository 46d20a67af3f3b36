/* The life of each node: opened on a worker, given to one reader, and closed on a worker. */
#pragma once

#include "daemon/evdev/battery.h"
#include "daemon/evdev/companions.h"
#include "daemon/evdev/evdev-reader.h"
#include "daemon/evdev/feedback.h"
#include "daemon/evdev/grab.h"
#include "daemon/evdev/keeper.h"
#include "daemon/evdev/libinput-reader.h"
#include "daemon/evdev/lights.h"

/* The last of its jobs frees it. */
struct managed_node {
	struct list link; /* in the list of nodes, until it is removed */
	struct nodes *nodes;
	struct node node;
	struct node_plan plan; /* how it would be read now, which it may not have been opened for */
	bool is_started; /* it has taken its plan up */
	bool must_renew;
	struct managed_node *host; /* the node that it is a companion of, or NULL */
	struct worker worker; /* for all that may block on this node, once it is open */
	struct job open_job, spare_job, close_job;
	struct job idle_job; /* does nothing, and so tells when the worker has done the rest */
	int open_status;
	int error; /* why it is not read though it should be, as an errno */

	/* While it is read. Only a sensor may have no reader: see nodes_set_sensing(). */
	struct device_entry *device; /* its host's, if it has one */
	uint64_t latest_us; /* the time of a companion's last event */
	struct stream stream;
	struct evdev_reader *evdev_reader;
	struct libinput_node libinput;
	bool awaits_libinput; /* libevdev reads it only until the keys found down have come up */
	bool was_just_plugged_in; /* so it cannot have been in the middle of anything */
	bool axes_noted; /* the resume file says that its axes are known */
	struct grab grab;
	struct feedback *feedback; /* these three are NULL where there can be none */
	struct lights *lights;
	struct battery *battery;
};

struct nodes {
	struct loop *loop;
	struct device_registry *registry;
	struct keeper *keeper;
	bool has_scans; /* some scanner's notes may hold the start of a scan */
	struct worker opener; /* one for all nodes, since players are given out in their order */
	struct list list; /* of struct managed_node, in the order in which the kernel made them */
	struct list plans; /* theirs, in the same order */
	struct libinput_reader libinput;
	int epoll_fd; /* around the nodes that libevdev reads */
	size_t evdev_count;
	bool sensing, watching_batteries;
	struct grabs grabs;
	struct node_circumstances circumstances;

	/* Called when some node should be opened again later, as after a lack of descriptors. */
	void (*rescan_soon)(struct nodes *nodes);
};

static inline bool managed_is_sensor(const struct managed_node *managed)
{
	return managed->node.config.role == ROLE_SENSORS;
}

/* Zero or a negative errno. Finish it after a failure too. */
int nodes_init(struct nodes *nodes, struct loop *loop, struct device_registry *registry,
	       struct keeper *keeper, struct worker_pool *pool,
	       void (*rescan_soon)(struct nodes *nodes));
void nodes_finish(struct nodes *nodes);

/* A node that is added waits for nodes_settle(), so that a device's nodes are judged together. */
void nodes_add(struct nodes *nodes, struct udev_device *device);
void nodes_remove(struct managed_node *managed);

/* The node may be open already, since a rescan can find it before udev announces it. */
void nodes_note_plugged_in(struct managed_node *managed);

/* Opens the new nodes, and opens again those that should now be read in another way. */
void nodes_settle(struct nodes *nodes);

/* The same, after something has changed that any node's plan may depend on. */
void nodes_settle_all(struct nodes *nodes);

/* Takes a configuration, which is borrowed until replaced, for the nodes to come and for libinput. */
void nodes_configure(struct nodes *nodes, const struct configuration *configuration);
void nodes_set_desktop_active(struct nodes *nodes, bool active);

/* Sensors stream all the time, so they stay open but are neither read nor waited for until this. */
void nodes_set_sensing(struct nodes *nodes, bool sensing);
void nodes_watch_batteries(struct nodes *nodes, bool watching);

/* Reads all that waits for either reader, or both. */
void nodes_read(struct nodes *nodes, bool libinput, bool libevdev);

/* Reads the backlogs of the inherited nodes, none of which is from before the time given. */
void nodes_catch_up(struct nodes *nodes, uint64_t from_us);

/* Until this time, a scanner's keys may be the rest of a scan that began before it was opened. */
uint64_t nodes_whole_scans_from_us(const struct nodes *nodes);

/* Call it before the engine can end a scan at this time, which the next daemon must not repeat. */
void nodes_follow_scans(struct nodes *nodes, uint64_t now_us);

/* The main node of a device, or NULL for one that is virtual or gone. */
struct managed_node *nodes_find_device(const struct nodes *nodes, uint32_t id);
