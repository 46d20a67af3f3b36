/* Control names, beyond what <tact.h> offers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CONTROL_NAME_SIZE 32

/* The control's name or, for a code that has none, a spelling such as "KEY_0x2f0" in buffer. */
const char *control_spelling(uint32_t control, char buffer[CONTROL_NAME_SIZE]);

/* The known name that is most like a misspelt one. */
const char *control_nearest_name(const char *name);
