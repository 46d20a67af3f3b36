/* RetroArch knows a pad only from a file, and Debian ships none. So the sandbox has one. */
#pragma once

#include <stdbool.h>

/* Appends bubblewrap's arguments for it to a list of words. Call it in the process that execs. */
bool retroarch_add_pad_file(int arguments, char *const *environment);
