/* What each device's lights show: its player, in the seat holder's colour or the player's own. */
#pragma once

#include "engine/model/root.h"

/* Adds an effect for each device whose lights should change. */
void lights_review(struct engine *engine);
