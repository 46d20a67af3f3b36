/*
 * libinput merges quick clicks and holds releases back, and on a mouse with two buttons it delays
 * each press in case the other follows. Only quirks turn these off, and it reads them from one
 * folder, once. So it is shown a folder of links to its own files, plus ours.
 */
#pragma once

#include <libinput.h>
#include <stdbool.h>

#include "daemon/base/problems.h"

struct quirks {
	struct problems *problems;
	bool loaded;
};

/* libinput_path_add_device(), with those quirks in force. */
struct libinput_device *quirks_add_device(struct quirks *quirks, struct libinput *libinput,
					  const char *path);
