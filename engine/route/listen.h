/* Controls screens that wait for a player's next control. */
#pragma once

#include "engine/model/root.h"

struct listener {
	struct wire_listener spec; /* of the newest in this slot */
	bool has_device; /* its player had one when that was last checked */
	uint64_t until_us;
	struct entry_listened result; /* so far */
	struct entry_listened outcome; /* of the last in this slot that ended */
	double sweep[REL_CNT]; /* how far each relative control has moved... */
	uint64_t sweep_us; /* ...since this time */
};

struct listeners {
	uint32_t active, unpublished; /* a bit for each slot */
	struct timer timer;
	struct listener slots[LISTENER_SLOTS];
};

void listeners_init(struct listeners *listeners, struct client *client);
void listeners_finish(struct listeners *listeners);

/* Starts, replaces or cancels the listener of the client's state. */
void listen_apply_state(struct client *client);

/* The same for all the others. Returns whether any has started. */
bool listen_apply_list(struct client *client, const struct wire_listener *specs, size_t count);

/* Cancels the seat holder's listeners whose player's last device has gone. NULL does nothing. */
void listen_review(struct client *client);

bool listen_is_on(const struct client *client, const struct device *device);
bool listen_takes(struct client *client, const struct press *press);
bool listen_takes_delta(struct client *client, const struct device *device, uint16_t control,
			double delta);
void listen_release(struct engine *engine, const struct press *press, bool cancelled);

/* Forgets half-collected chords, whose releases will never be heard. */
void listen_interrupt(struct client *client);

void listen_publish(struct client *client);

#define LISTEN_PUBLISH_SIZE (LISTENER_SLOTS * sizeof(struct entry_listened))
