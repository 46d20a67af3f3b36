/* Folds the ring's entries into the frame and the ticks. It believes no size or index in them. */
#pragma once

#include "libclient/connection.h"

void intake_read(struct tact *tact);

/* Lets go of all that a context holds, as cancels. */
void intake_cancel_view(struct tact *tact, struct view *view);

/* The daemon has gone: everything held is cancelled. */
void intake_cancel_all(struct tact *tact);

void intake_place_pointer(struct tact *tact, float x, float y);
