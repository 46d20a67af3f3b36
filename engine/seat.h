/*
 * Who has the seat. Each client may bid for it, and the newest bid that stands wins. Hand-overs,
 * pins, terminals and time decide which stand.
 */
#pragma once

#include "engine/model/state.h"

/* When a bid was made. The order tells apart two that were made in the same microsecond. */
struct rank {
	uint64_t since_us, order;
};

/* A launcher's gift of the seat to a process, which may not have connected yet. */
struct handover {
	int32_t pid; /* 0: there is none */
	struct rank rank;
	struct client *client;
};

struct bid {
	struct client *client;
	bool has_asked; /* which is the last thing that a returning client does */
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
	int32_t kept_for_pid; /* see engine_keep_seat_for() */
	uint64_t grace_us; /* until then, restored bids wait for the last holder */
	struct timer timer;
};

void seat_init(struct seat *seat, struct engine *engine);

/* A process that was handed the seat before it connected gets it here. */
void seat_add_client(struct client *client);
void seat_remove_client(struct client *client);

void seat_request(struct client *client, const struct request_seat *request);
void seat_hand(struct client *launcher, const struct request_hand *request);
void seat_set_pinned(struct client *client, bool pinned);
void seat_set_front_vt(struct engine *engine, uint32_t vt);
void seat_declare_emergency(struct engine *engine);

/* The timeout of a bid runs from the oldest input that its client has not read. */
void seat_published_input(struct client *client);
