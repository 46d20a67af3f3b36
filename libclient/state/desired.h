/*
 * The desired state: everything that the game has asked for and still wants. Each part is sent when
 * it changes, or later if the socket is full, and all of it is sent again to a restarted daemon.
 * Call these functions with the connection's lock held.
 */
#pragma once

#include <stdatomic.h>

#include "libclient/state/contexts.h"
#include "libclient/state/virtual-devices.h"
#include "protocol/entry.h"

/* Parts are sent in this order. The seat follows the contexts, so that input finds them in place. */
enum desired_part {
	DESIRED_CONTEXTS = 1 << 0,
	DESIRED_HANDOVER = 1 << 1, /* before the pin, which would take the seat from that client */
	DESIRED_STATE = 1 << 2,
	DESIRED_WARP = 1 << 3,
	DESIRED_BLOCKERS = 1 << 4,
	DESIRED_RESERVATIONS = 1 << 5,
	DESIRED_VIRTUAL_DEVICES = 1 << 6,
	DESIRED_SEAT = 1 << 7,
	/* The rest wait for the daemon's features, so they are last. */
	DESIRED_PLAYER_WARPS = 1 << 8,
	DESIRED_LISTENERS = 1 << 9,
	DESIRED_CLAIMS = 1 << 10,
	DESIRED_LIGHTS = 1 << 11,
};

struct capture {
	uint64_t id;
	uint32_t channels;
};

struct desired_state {
	/* These two are also read without the lock. */
	atomic_uint unsent; /* enum desired_part; 0 while there is no daemon to send to */
	atomic_bool listener_was_released;

	struct sender sender;
	struct desired_contexts contexts;
	struct virtual_devices virtual_devices;
	uint64_t last_lease;
	struct wire_listener listeners[LISTENER_SLOTS]; /* that of slot 0 is in "state" instead */
	/* For each slot, the newest listener that the game has ended. */
	uint64_t released_listeners[LISTENER_SLOTS];
	struct request_seat seat;
	struct request_hand handover; /* the one in force, for a restarted daemon */
	struct request_state state;
	struct request_lights lights;
	struct request_warp warp;
	uint32_t warped_players; /* a bit for each of player_warps that has yet to be sent */
	struct tact_vector player_warps[TACT_MAX_PLAYERS + 1];
	size_t capture_count, blocker_count, reservation_count, claim_count;
	struct capture captures[TACT_MAX_CAPTURES];
	struct {
		struct request header;
		struct tact_rect rects[TACT_MAX_BLOCKERS];
	} blockers;
	struct {
		struct request header;
		struct wire_reservation list[TACT_MAX_RESERVED];
	} reservations;
	struct {
		struct request header;
		struct wire_claim list[TACT_MAX_DEVICES];
	} claims;
};

/* For memory that is all zeros. The contexts must be finished before the desired state is. */
void desired_init(struct desired_state *desired, struct sender sender);
void desired_finish(struct desired_state *desired);

/* Each of these changes one thing and sends it. The caller has checked the arguments. */
void desired_request_seat(struct desired_state *desired, const struct tact_seat_options *options,
			  uint64_t now_us);
void desired_release_seat(struct desired_state *desired);
void desired_set_pinned(struct desired_state *desired, bool pinned);
void desired_watch_idle(struct desired_state *desired, uint32_t after_ms, uint32_t flags);
void desired_set_ticks(struct desired_state *desired, struct grid ticks);
void desired_set_viewport(struct desired_state *desired, uint32_t width, uint32_t height);
void desired_warp_pointer(struct desired_state *desired, float x, float y);
void desired_warp_player_pointer(struct desired_state *desired, uint32_t player, float x, float y);
void desired_set_blockers(struct desired_state *desired, const struct tact_rect *rects,
			  size_t count);
void desired_set_holds(struct desired_state *desired, uint32_t holds);
void desired_set_light(struct desired_state *desired, uint32_t player, uint32_t colour);
void desired_clear_claims(struct desired_state *desired);

/* The same, but it gives false if there is no room for another claim. */
bool desired_claim(struct desired_state *desired, struct wire_claim claim);

/* The next update reports this listener as cancelled, unless it has already ended. */
static inline void desired_release_listener(struct desired_state *desired, uint64_t id)
{
	desired->released_listeners[id >> LISTENER_SLOT_SHIFT] = id;
	desired->listener_was_released = true;
}
