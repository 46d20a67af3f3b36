/* Gives the seat to the newest claim that stands. */
#pragma once

#include "engine/seat/claim.h"

/* Moves the seat if it should move, and tells each client where it stands. */
void holder_review(struct engine *engine);
