/*
 * What a Wayland compositor or an X server needs in the sandbox, so that it starts with no set-up and
 * with or without a login. It opens its devices itself, since logind and seatd would give it real ones.
 */
#pragma once

#include "tactctl/run/output.h"

/* Whether a command starts one: itself, through a wrapper, or from a script. */
bool display_is_server(char *const *command);

/* The command to start in place of this one. It may be the same, and is never freed. */
char **display_mend_command(char **command);

/*
 * Whether a process in the sandbox has a library that hears libinput cancel a finger but goes on
 * waiting for it, and so misses the next touch.
 */
bool display_loses_cancelled_fingers(pid_t sandbox);

/* Appends bubblewrap's arguments to a list, after those of the devices and of the environment. */
bool display_add_arguments(int arguments, const struct output *keyboard, char *const *environment);
