#include "engine/seat/claim.h"

bool rank_is_newer(struct rank a, struct rank b)
{
	return a.since_us != b.since_us ? a.since_us > b.since_us : a.order > b.order;
}

bool claim_ends_handover(const struct claim *pinner)
{
	return pinner->wanted &&
	       rank_is_newer(pinner->rank, pinner->client->engine->seat->handover.rank);
}

static bool is_pinned_out(const struct client *client)
{
	const struct engine *engine = client->engine;

	if (client->options.control)
		return false;
	LIST_FOR_EACH(struct claim, pinner, &engine->seat->pins, pin_link)
		if (focus_is_in_front(&engine->focus, pinner->client) &&
		    (client != engine->seat->handover.client || claim_ends_handover(pinner)))
			return true;
	return false;
}

enum tact_status claim_standing(const struct claim *claim)
{
	const struct client *client = claim->client;
	const struct engine *engine = client->engine;

	if (!claim->wanted && client != engine->seat->handover.client)
		return TACT_STATUS_NOT_REQUESTED;
	if (claim->lapsed)
		return TACT_STATUS_LAPSED;
	if (engine->seat->emergency)
		return TACT_STATUS_EMERGENCY;
	if (!focus_is_in_front(&engine->focus, client))
		return TACT_STATUS_OTHER_VT;
	if (is_pinned_out(client))
		return TACT_STATUS_SEAT_PINNED;
	return claim->waiting ? TACT_STATUS_RESTORING : TACT_STATUS_FOCUSED;
}
