/* Where a virtual device is in the sandbox's /dev/input: its node, its fixed path and its old name. */
#pragma once

#include "tactctl/run/output.h"

/* In both calls, "first" is player 1's device of the same shape, or NULL. */

/* Appends bubblewrap's arguments for it to a list of strings. */
bool view_add_arguments(int arguments, const struct output *output, const struct output *first);

/* Puts it in a sandbox that already stands, whose first process is given. Warns of a failure. */
bool view_show_late(pid_t sandbox, const struct output *output, const struct output *first);
