#include "daemon/server/throttle.h"

#define RETRY_US (2 * US_PER_MS)

/* A hung game must not block the sender for ever. The library gives up after ten seconds. */
#define MAX_WAIT_S 8

uint64_t throttle_next_turn_us(struct throttle *throttle, const struct engine *engine,
			       struct client *sender, uint32_t sender_id, uint64_t now_us)
{
	if (!throttle->sent_input)
		return 0;

	struct engine_summary summary = engine_summarize(engine);

	/* A game that feeds itself cannot read while it waits. */
	if (summary.waiting_records < TACT_MAX_RECORDS / 2 || summary.holder == sender_id) {
		*throttle = (struct throttle){ .sent_input = true };
		return 0;
	}
	if (!throttle->since_us)
		throttle->since_us = now_us;
	if (now_us - throttle->since_us < MAX_WAIT_S * US_PER_S)
		return now_us + RETRY_US;
	if (summary.dropping_records && !throttle->warned) {
		engine_warn(sender, "some input was dropped: the client that has the seat has read "
				    "none for " TEXT_OF(MAX_WAIT_S) " seconds");
		throttle->warned = true;
	}
	return 0;
}
