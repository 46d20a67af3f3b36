/* The message behind tact_error(). */
#pragma once

#include "common/util.h"

#define MESSAGE_SIZE 512

/* Sets this thread's message and returns the code, a negative errno. */
PRINTF(2, 3) int fail(int code, const char *format, ...);
