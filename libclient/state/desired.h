/*
 * The desired state: everything that the game has asked for and still wants. Each item is sent when
 * it changes, or later if the socket is full, and all of it is sent again to a restarted daemon.
 * Hold the connection's lock to change it, and to call these functions.
 */
#pragma once

#include "libclient/frame/pointers.h"
#include "libclient/state/contexts.h"

/* Items are sent in this order. The seat is last, so that input finds the rest in place. */
enum desired_item {
	DESIRED_CONTEXTS = 1 << 0,
	DESIRED_HANDOVER = 1 << 1, /* before the pin, which would take the seat from that client */
	DESIRED_STATE = 1 << 2,
	DESIRED_WARPS = 1 << 3,
	DESIRED_BLOCKERS = 1 << 4,
	DESIRED_RESERVATIONS = 1 << 5,
	DESIRED_VIRTUAL_DEVICES = 1 << 6,
	DESIRED_LISTENERS = 1 << 7,
	DESIRED_CLAIMS = 1 << 8,
	DESIRED_LIGHTS = 1 << 9,
	DESIRED_SEAT = 1 << 10,
};

struct capture {
	uint64_t id;
	uint32_t channels;
};

struct virtual_device {
	struct request_virtual_add request;
	bool sent;
};

/* Those that this client has plugged in. */
struct virtual_devices {
	struct virtual_device *items;
	size_t count, capacity;
	int last_handle;
};

/* Returns 0, or -EAGAIN if the socket is full, or -ENOTCONN if there is no daemon. */
typedef int send_function(struct tact *tact, const struct request *request, size_t size);

struct desired_state {
	/* These two are also read without the lock. */
	atomic_uint unsent; /* enum desired_item; 0 while there is no daemon to send to */
	atomic_bool listener_was_released;

	struct desired_contexts contexts;
	send_function *send;
	struct tact *tact;
	uint32_t serial; /* of the last request */

	struct virtual_devices virtual_devices;
	uint64_t last_lease; /* one counter numbers captures, keyboard leases and all the rest */
	struct wire_listener listeners[PLAYER_COUNT];
	uint64_t released_listeners[PLAYER_COUNT]; /* the newest that the game has ended */
	uint64_t sole_listener; /* the last of tact_listen(), which the next one replaces */

	struct request_seat seat;
	struct request_hand handover; /* the one in force, for a restarted daemon */
	struct request_state state;
	struct request_lights lights;
	uint32_t warped; /* a bit for each of "warps" that has yet to be sent */
	struct tact_vector warps[PLAYER_COUNT]; /* the first is of every pointer */

	/* Sets of enum tact_channel. A host captures the pointer while its window has a grab. */
	uint32_t leased_channels, grabbed_channels, ever_captured;
	bool grab_was_wanted;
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
	uint32_t claim_leaders[TACT_MAX_DEVICES]; /* the device that each came with, or 0 */
};

/* For memory that is all zeros. The contexts must be finished before the desired state is. */
void desired_init(struct desired_state *desired, send_function *send, struct tact *tact);
void desired_finish(struct desired_state *desired);

/* Marks these items (enum desired_item) as changed, and sends as much as the socket will take. */
void desired_send(struct desired_state *desired, uint32_t changed);

static inline void desired_flush(struct desired_state *desired)
{
	desired_send(desired, 0);
}

/*
 * Sends a request that is an event and not a state, such as a rumble, after all unsent state. It is
 * not kept: on failure this returns a negative errno and sets tact_error().
 */
int desired_send_once(struct desired_state *desired, struct request *request, size_t size);

/* Keeps what the lost daemon last said about the seat, so that the next one can restore it. */
void desired_handle_disconnect(struct desired_state *desired, const struct session *session);

/* Sends everything to a new daemon, with the places where the pointers were. */
void desired_send_all(struct desired_state *desired, const struct pointer_set *pointers);
