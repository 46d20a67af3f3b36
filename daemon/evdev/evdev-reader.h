/* Reads a node that libinput does not, and hands each report to its decoders. */
#pragma once

#include "daemon/evdev/stream.h"

struct evdev_reader;

/* NULL if memory runs out. Both arguments must outlive the reader. */
struct evdev_reader *evdev_reader_create(struct stream *stream, const bool *desktop_active);
void evdev_reader_destroy(struct evdev_reader *reader);

/*
 * Reports the keys and axes that were already away from rest when the node was opened. Until its
 * first report a device's axes all read 0, which for many sticks is hard up and left. So if all do,
 * they count only with "has_reported".
 */
void evdev_reader_inherit(struct evdev_reader *reader, bool has_reported);

/* Drops what has piled up on a node that no reader has been reading. */
void evdev_reader_discard(struct libevdev *evdev);

/* Whether it knows where the absolute axes really are. */
bool evdev_reader_knows_axes(const struct evdev_reader *reader);

enum read_result { READ_DONE, READ_GONE, READ_NEEDS_IOCTLS };

/*
 * Reads all that waits. Recovering from an overflow takes ioctls, which block while a worker is in
 * one on the same node. Without "may_ioctl" it stops short of those, and the next call goes on.
 */
enum read_result evdev_reader_read(struct evdev_reader *reader, bool may_ioctl);
