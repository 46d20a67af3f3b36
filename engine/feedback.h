/*
 * What devices play and show: the seat holder's rumble and forces, and each player's lights. The
 * requests of other clients do nothing.
 */
#pragma once

#include "engine/model/state.h"

void feedback_rumble(struct client *client, const struct request_rumble *request);
void feedback_force(struct client *client, const struct request_force *request);

/* Adds an effect for each device whose lights should change. */
void lights_review(struct engine *engine);
