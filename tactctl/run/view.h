/* What the program sees: the machine's files, but of its input only the virtual devices. */
#pragma once

#include "tactctl/run/outputs.h"

/* Appends bubblewrap's arguments for that to a list of words. */
bool view_add_devices(int arguments, const struct outputs *outputs);
bool view_add_environment(int arguments, char *const *environment,
			  const struct layout_names *layout);
