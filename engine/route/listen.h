/* Controls screens that wait for a player's next control. */
#pragma once

#include "engine/model/state.h"

struct listener {
	struct wire_listener spec; /* of its player's newest */
	bool has_device; /* its player had one when that was last checked */
	uint64_t until_us;
	struct entry_heard result; /* so far */
	struct entry_heard outcome; /* of its player's last that ended */
	double sweep[REL_CNT]; /* how far each relative control has moved... */
	uint64_t sweep_us; /* ...since this time */
};

struct listeners {
	uint32_t active, unpublished; /* a bit for each player */
	struct timer timer;
	struct listener items[PLAYER_COUNT];
};

void listeners_init(struct listeners *listeners, struct client *client);
void listeners_finish(struct listeners *listeners);

/* Replaces the client's listeners. Returns whether any has started. */
bool listen_apply(struct client *client, const struct wire_listener *specs, size_t count);

/* Cancels the seat holder's listeners whose player's last device has gone. NULL does nothing. */
void listen_review(struct client *client);

bool listen_is_on(const struct client *client, const struct device *device);
bool listen_wants_clicks(const struct client *client, const struct device *device);
bool listen_takes(struct client *client, const struct press *press);
bool listen_takes_delta(struct client *client, const struct device *device, uint16_t control,
			double delta);
void listen_release(struct engine *engine, const struct press *press, bool cancelled);

/* Forgets half-collected chords, whose releases will never be heard. */
void listen_interrupt(struct client *client);

void listen_publish(struct client *client);

#define LISTEN_PUBLISH_SIZE (PLAYER_COUNT * sizeof(struct entry_heard))
