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
	char first_error[200]; /* that libinput logged while it read them */
};

/* Names that folder in the environment, so it must be called before any thread starts. */
void quirks_set_environment(void);

/* Must see each line of libinput's log, which is the only place where it says that they failed. */
void quirks_note_log(struct quirks *quirks, const char *line);

/* libinput_path_add_device(), with those quirks in force. */
struct libinput_device *quirks_add_device(struct quirks *quirks, struct libinput *libinput,
					  const char *path);
