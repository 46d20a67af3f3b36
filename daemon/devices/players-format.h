/* The players file, as docs/formats/players.md describes it. */
#pragma once

#include "daemon/devices/players.h"

#define PLAYERS_VERSION 2

/* The stored form, to free(), or NULL if memory runs out. */
char *players_encode(const struct players *players);

/* Fills an empty struct, or leaves it empty and puts the cause in error. */
bool players_decode(struct players *players, const char *text, char *error, size_t size);
