/* The file that keeps the players, as docs/operator/players.md describes it. */
#pragma once

#include "daemon/base/store.h"
#include "engine/players.h"

/* Its state is a struct players. */
extern const struct store_format players_format;
