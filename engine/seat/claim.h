/* Each client's claim on the seat, and the rules that say whether it stands. */
#pragma once

#include "engine/model/root.h"

/* When a claim was made. The order tells apart two that were made in the same microsecond. */
struct rank {
	uint64_t since_us, order;
};

/* A launcher's gift of the seat to a process, which may not have connected yet. */
struct handover {
	int32_t pid; /* 0: there is none */
	struct rank rank;
	struct client *client;
};

struct claim {
	struct client *client;
	bool wanted, lapsed;
	bool waiting; /* it is restored, and the client that held the seat may still return */
	bool is_last_holder; /* it is the one that the others wait for */
	struct rank rank;
	enum tact_status status;

	struct list pin_link; /* while the client pins the seat */
	struct handover known_handover; /* what a pinning client was last told */

	uint32_t timeout_ms;
	uint32_t unread_head; /* the end of the oldest input that may be unread... */
	uint64_t unread_us; /* ...and when it was published, or NEVER */
};

struct seat {
	struct list pins;
	struct handover handover; /* it lasts until its client lets go */
	bool emergency;
	uint64_t last_order;
	uint64_t reviews; /* rises whenever anything here may have changed */
	uint64_t grace_us; /* until then, restored claims wait for the last holder */
	struct timer timer;
};

bool rank_is_newer(struct rank a, struct rank b);

/* A launcher ends a hand-over by asking for the seat again. */
bool claim_ends_handover(const struct claim *pinner);

/* TACT_STATUS_FOCUSED for a claim that stands, whether or not it is the newest; else why not. */
enum tact_status claim_standing(const struct claim *claim);
