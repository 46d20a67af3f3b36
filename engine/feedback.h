/* What the seat holder plays on devices: rumble and forces. The requests of others do nothing. */
#pragma once

#include "engine/model/root.h"

void feedback_rumble(struct client *client, const struct request_rumble *request);
void feedback_force(struct client *client, const struct request_force *request);
