/* Warnings that a launcher's request cannot work as things stand, from the daemon's status. */
#pragma once

#include <stdbool.h>

void obstacles_to_reserve(char *const *chords);
void obstacles_to_idle(void);

/* Each time idleness begins is a chance to check this again. It warns only when the answer changes. */
void obstacles_to_swallow(bool *warned);
