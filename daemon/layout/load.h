/* Compiles layouts from XKB's files, for the daemon and for libtact-local. */
#pragma once

#include <stddef.h>

#include "daemon/core/layout.h"

/*
 * Compiles the keymap of layout->names, or the keymap in "text" if that is not NULL. On failure
 * it returns a negative errno and puts the cause in error.
 */
int layout_load_keymap(struct layout *layout, const char *text, char *error, size_t size);

/* Loads the Compose table of layout->names.locale, else that of "C". Failure is as above. */
int layout_load_compose(struct layout *layout, char *error, size_t size);

void layout_finish(struct layout *layout);
