/*
 * All that the game has asked for and still wants. A wish is sent when it changes, later if the
 * socket is full, and again to a new daemon. Everything here runs under the connection's lock.
 */
#pragma once

#include <stdatomic.h>

#include "protocol/request.h"

/* In the order in which they are sent: a client is ready to hear before it asks for the seat. */
enum wish {
	WISH_CONTEXTS = 1 << 0,
	WISH_HEIR = 1 << 1, /* ahead of the pin, which would take the seat from it */
	WISH_STATE = 1 << 2,
	WISH_WARP = 1 << 3,
	WISH_BLOCKERS = 1 << 4,
	WISH_RESERVATIONS = 1 << 5,
	WISH_VIRTUAL_DEVICES = 1 << 6,
	WISH_SEAT = 1 << 7,
};

struct capture {
	uint64_t id;
	uint32_t channels;
};

struct virtual_device {
	struct request_virtual_add request;
	bool sent;
};

struct wishes {
	atomic_uint unsent; /* enum wish; 0 while there is no daemon to send them to */
	uint32_t serial;
	uint32_t last_context;
	uint64_t last_lease;
	alignas(8) _Atomic uint64_t released_listener;
	int last_handle;

	struct context *contexts;
	struct request_seat seat;
	struct request_hand heir; /* for a restarted daemon */
	struct request_state state;
	struct request_warp warp;
	size_t capture_count, blocker_count, reservation_count;
	struct capture captures[TACT_MAX_CAPTURES];
	struct {
		struct request header;
		struct tact_rect rects[TACT_MAX_BLOCKERS];
	} blockers;
	struct {
		struct request header;
		struct wire_reservation list[TACT_MAX_RESERVED];
	} reservations;
	struct virtual_device *virtual_devices;
	size_t virtual_count, virtual_capacity;
};

void wishes_init(struct wishes *wishes);
void wishes_finish(struct wishes *wishes);

/* Marks these wishes as changed, and sends all that the socket has room for. */
void wishes_send(struct tact *tact, uint32_t changed);

/* Gives a request its serial and sends it. */
int wishes_send_one(struct tact *tact, struct request *request, size_t size);

/* Sends a request that happens once, behind every wish. tact_error() has the cause of a failure. */
int wishes_send_once(struct tact *tact, struct request *request, size_t size);

/* The same without the lock held, and waiting for room: for what must not be lost. */
int wishes_send_patiently(struct tact *tact, struct request *request, size_t size);

/* Takes what the dead daemon last said into the wishes for the next one. */
void wishes_remember_daemon(struct tact *tact);

void wishes_send_all(struct tact *tact);
