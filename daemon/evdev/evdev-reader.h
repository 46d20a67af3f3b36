/* Reads a node that libinput does not, and hands each report to its decoders. */
#pragma once

#include "daemon/evdev/stream.h"

struct evdev_reader;

/* NULL if memory runs out. Both arguments must outlive the reader. */
struct evdev_reader *evdev_reader_create(struct stream *stream, const bool *desktop_active);
void evdev_reader_destroy(struct evdev_reader *reader);

/* Reports the keys and axes that were already away from rest when the node was opened. */
void evdev_reader_inherit(struct evdev_reader *reader);

/* Reads all that waits. False if the device has gone. */
bool evdev_reader_read(struct evdev_reader *reader);
