/* A client's claims on devices. While it has the seat, they decide who is which player. */
#pragma once

#include "protocol/request.h"

struct engine;

/* All zeros has no claims. */
struct lobby {
	struct wire_claim *claims;
	size_t count;
};

/* False if memory runs out, and then the old claims stay. */
bool lobby_set_claims(struct lobby *lobby, const struct wire_claim *claims, size_t count);
void lobby_finish(struct lobby *lobby);

/* Gives each device its player, after a change of the seat, the claims or the devices. */
void lobby_review(struct engine *engine);
