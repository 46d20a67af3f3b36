/*
 * All that the tests need from the private parts of libclient, the engine and tactctl. When those
 * change, only internals.c has to follow. A unit test or fuzzer of one module may also include
 * that module's own header, and any test may use the wire's layout in protocol/.
 */
#pragma once

#include <json.h>

#include "protocol/request.h"
#include "protocol/ring.h"

/* ---- An engine in this process ---- */

struct internal_options {
	uint32_t rate_hz;
	bool eager, locked;
	uint64_t start_us;
	bool on_grid; /* publish polls when the daemon would, and not at each update */
};

/* A connection with no seat, layout or devices. NULL if memory runs out. */
struct tact *internal_create(struct internal_options options);

/* Another client of the same engine. Disconnect it before the first. */
struct tact *internal_join(struct tact *first, int32_t pid, bool control);

void internal_feed(struct tact *tact, const struct event *event);

/* Gives the engine a request that request_fault() has passed, as if this client had sent it. */
void internal_request(struct tact *tact, const struct request *request, size_t size);

void internal_set_poll_rate(struct tact *tact, uint32_t rate_hz);
uint64_t internal_now_us(struct tact *tact);

/* When the engine next has something to publish, or NEVER. */
uint64_t internal_deadline_us(struct tact *tact);

bool internal_seat_is_held(struct tact *tact);

/* Fills the client's ring with empty warnings, as a long stall would with input. */
void internal_fill_ring(struct tact *tact);

/* ---- Any connection ---- */

struct ring_reader *internal_reader(struct tact *tact);
uint32_t internal_last_serial(const struct tact *tact);
struct grid internal_tick_grid(const struct tact *tact);

/* Sends a request as it is, and waits for room if it must. */
int internal_send(struct tact *tact, struct request *request, size_t size);

/* ---- A bare socket to the daemon ---- */

#define RAW_REPLY_FDS 2

enum raw_message { RAW_NOTHING, RAW_WAKE, RAW_REPLY, RAW_HANGUP };

/* Returns a descriptor or a negative errno. */
int raw_connect(bool control);

/* Does not block. The caller closes a reply's descriptors. */
enum raw_message raw_receive(int fd, struct reply *reply, int fds[RAW_REPLY_FDS]);
void raw_close_fds(int fds[RAW_REPLY_FDS]);

/* ---- tactctl ---- */

struct internal_replay;

/* Opens a recording, and makes an engine with its options that starts at this time. Or NULL. */
struct internal_replay *internal_replay_open(const char *path, uint64_t start_us);
struct tact *internal_replay_game(const struct internal_replay *replay);

/* Feeds all of it and a second of silence. Returns the time of its end, or 0 on any failure. */
uint64_t internal_replay_feed(struct internal_replay *replay);

/* Also disconnects its game. */
void internal_replay_close(struct internal_replay *replay);

/* What doctor would find in this status, as compact JSON to free(). */
char *internal_diagnose(json_object *status);
