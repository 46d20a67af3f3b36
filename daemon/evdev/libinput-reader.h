/*
 * Hands nodes to libinput's path backend, sets them up for games, and turns libinput's events into
 * tact's.
 */
#pragma once

#include <libinput.h>

#include "common/list.h"
#include "daemon/evdev/motion-merger.h"
#include "daemon/evdev/quirks.h"
#include "daemon/evdev/stream.h"

/* The user data of a libinput device. The events of a device without any are dropped. */
struct libinput_target {
	struct stream *stream;
	struct tact_vector fingers[TACT_MAX_CONTACTS]; /* the last position in each slot */
};

struct libinput_reader {
	struct libinput *libinput;
	struct quirks quirks;
	struct list nodes; /* of struct libinput_node */
	bool found_unplugged; /* during the present read */
	bool hook_was_called;
	bool unsafe; /* the hook does not work, so no node should be read through libinput */
};

/* What libinput's reader keeps for a node. All zeros while libinput does not read it. */
struct libinput_node {
	struct motion_merger merger;
	struct list link;
	struct libinput_device *device;
	struct libinput_target target;
	int stand_in_fd; /* what libinput was lent in place of an inherited descriptor, or -1 */
	bool unplugged; /* a read has found it gone, which udev says only later */
};

/* Zero or a negative errno. Finishing accepts all zeros. */
int libinput_reader_init(struct libinput_reader *reader, struct problems *problems);
void libinput_reader_finish(struct libinput_reader *reader);

/* False if libinput declines the node, or would read only some of its controls. */
bool libinput_reader_add(struct libinput_reader *reader, struct libinput_node *node,
			 struct stream *stream);

/* Does nothing to a node that libinput does not read. */
void libinput_reader_remove(struct libinput_reader *reader, struct libinput_node *node);

void libinput_node_configure(const struct libinput_node *node,
			     const struct device_settings *settings);

/* Reads all that waits. Returns whether it found some node unplugged, or the hook broken. */
bool libinput_reader_read(struct libinput_reader *reader);
