/*
 * The engine turns events and requests into polls. It does no I/O and reads no clock, so the same
 * calls give the same bytes in the daemon, in a game's own process and under replay.
 */
#pragma once

#include "protocol/request.h"
#include "protocol/ring.h"

#define MIN_RATE_HZ 30
#define DEFAULT_RATE_HZ 1000
#define MAX_RATE_HZ 8000

struct engine;
struct client;

struct engine_options {
	uint32_t rate_hz;
	bool eager; /* publish presses and releases at once, also within a stream of input */
	bool locked; /* no emergency chord, and no switching of terminals */
	struct chord service_chord; /* lifts that lock, or restores it; it may be empty */
};

struct client_options {
	uint32_t id; /* 0 for one that only stands in for a process, and is never handed the seat */
	int32_t pid;
	uint32_t vt; /* that the process runs on, or 0 */
	bool control;
	struct ring *ring; /* borrowed for the client's life, as is the cursor; both start at 0 */
	struct ring_cursor *cursor;
	/* Called for each poll; input_us is when its first input happened, or NEVER. */
	void (*published)(void *data, bool wake, uint64_t input_us);
	void *data;
};

enum effect_type {
	EFFECT_LEDS, /* number has bits for Num, Caps and Scroll Lock, in that order */
	EFFECT_RUMBLE, /* number is the duration in ms */
	EFFECT_FORCE, /* number is the slot, as in struct request_force */
	EFFECT_STOP_FEEDBACK, /* every device's rumble, forces and autocentre */
	EFFECT_LIGHTS, /* number is the player */
	EFFECT_ASSIGNED, /* number is the player */
	EFFECT_SWITCH_VT,
	EFFECT_EMERGENCY,
	EFFECT_LOCK, /* number is 1 if the lock is in force again, and 0 if it has been lifted */
};

/* Something that the engine wants done to the world. */
struct effect {
	enum effect_type type;
	uint32_t device;
	uint32_t number;
	float strong, weak;
	uint32_t colour;
	struct tact_force force;
};

struct engine *engine_create(const struct engine_options *options, uint64_t now_us);
void engine_destroy(struct engine *engine);
void engine_configure(struct engine *engine, const struct engine_options *options);

/* Runs what is due up to a time. Feed every event from before that time first. */
void engine_advance(struct engine *engine, uint64_t now_us);
uint64_t engine_now_us(const struct engine *engine);

/* When engine_advance() next has something to publish, or NEVER. */
uint64_t engine_deadline_us(const struct engine *engine);

/* While input streams in, it need not be read before this time: it would be published no sooner. */
uint64_t engine_read_deadline_us(const struct engine *engine);

/* Advances to the event's time and applies it. A late event counts as happening now. */
void engine_feed(struct engine *engine, const struct event *event);

/* Whether a device was ever left out for want of memory. */
bool engine_lost_device(const struct engine *engine);

/* Publishes every open poll now, for a host that is about to read them. */
void engine_flush(struct engine *engine);

bool engine_next_effect(struct engine *engine, struct effect *effect);
bool engine_seat_is_held(const struct engine *engine);

#define NO_PROCESS (-1)

/*
 * For an engine that starts in the past, to catch up on input: only this process can get the seat,
 * and polls say that nothing has been missed. 0 ends that.
 */
void engine_keep_seat_for(struct engine *engine, int32_t pid);

/* Whether that process has sent all of its state, and has the seat or has no claim to it. */
bool engine_kept_seat_is_claimed(const struct engine *engine);

/* How many clients have reserved chords. */
size_t engine_count_reservers(const struct engine *engine);

/* Whether anyone would use a sensor's samples. While nobody does, they need not be read. */
bool engine_wants_sensors(const struct engine *engine);

/* NULL if memory runs out. */
struct client *engine_add_client(struct engine *engine, const struct client_options *options);
void engine_remove_client(struct client *client);

/* False while the client's ring is full or many of its requests wait for a poll boundary. */
bool engine_accepts_requests(const struct client *client);

/* Takes a request that request_fault() has passed, other than for virtual devices. */
int engine_request(struct client *client, const struct request *request, size_t size);

/* Ends the open polls if the client's requests wait for that, so that its next input follows them. */
void engine_apply_requests(struct client *client);

void engine_warn(struct client *client, const char *text);

/* The rest only reads the engine, for the daemon's status. */

struct engine_summary {
	struct engine_options options;
	bool unlocked; /* by the service chord */
	uint32_t holder; /* the id of the client that has the seat, or 0 */
	bool emergency;
	/* Rises whenever the holder, a pin or a hand-over may have changed. */
	uint64_t seat_revision;
	size_t waiting_records; /* the holder's, that are not yet in its ring */
	bool dropping_records;
};

struct client_summary {
	struct request_state state;
	enum tact_status status;
	uint32_t vt;
	int32_t handover_pid; /* for a client that pins the seat, whom it is handed to, or 0 */
	uint64_t handover_since_us;
	size_t reservation_count;
	uint32_t ring_used;
	bool monitors, stalled;
};

struct context_summary {
	uint32_t id, flags, player;
	int32_t priority;
	size_t action_count;
};

struct held_control {
	uint16_t control;
	float value;
};

struct engine_summary engine_summarize(const struct engine *engine);
struct client_summary engine_summarize_client(struct client *client);

/* These three give false or NULL for an index past the end. "device" is an index too. */
bool engine_summarize_context(const struct client *client, size_t index,
			      struct context_summary *summary);
const struct device_info *engine_device(const struct engine *engine, size_t index);
bool engine_held_control(const struct engine *engine, size_t device, size_t index,
			 struct held_control *held);
