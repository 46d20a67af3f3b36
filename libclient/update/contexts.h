/* What an update does for contexts that are new, remapped or detached, in the order of the calls. */
#pragma once

#include "libclient/api/connection.h"

/* Frees the contexts whose last frame is over. */
void contexts_free_ended(struct tact *tact);

/* Gives the frame and the accumulator each context's newest map. */
void contexts_apply_maps(struct tact *tact);

void contexts_handle_refusal(struct tact *tact, const struct entry_text *refusal);

/* Makes confirmed contexts live. A detached one gets a last frame, in which it is cancelled. */
void contexts_settle(struct tact *tact);
