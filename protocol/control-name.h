/* The names of controls. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CONTROL_NAME_SIZE 32

/* A static string such as "KEY_SPACE", or NULL if the number has no name. */
const char *control_name(uint32_t control);

/* The control with this name, in any letter case, or 0. */
uint32_t control_from_name(const char *name);

/* The control's name or, for a code that has none, a spelling such as "KEY_0x2f0" in buffer. */
const char *control_spelling(uint32_t control, char buffer[CONTROL_NAME_SIZE]);

/* The known name that is most like a misspelt one. */
const char *control_nearest_name(const char *name);
