/* Mappings that the settings can name with a word. */
#pragma once

#include <stdint.h>

/*
 * Replaces "mame", or "mame1" to "mame4", at the start of a pad's mapping with MAME's keys for that
 * player; plain "mame" is for the pad's own. Returns the mapping to free(), or NULL with the cause.
 */
char *preset_expand(const char *text, uint32_t player, const char **cause);
