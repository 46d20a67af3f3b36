/* A controls screen that waits for the player's next control. */
#pragma once

#include "engine/model/root.h"

/* All zeros is not listening. */
struct listener {
	bool active;
	bool has_device; /* its player had one when that was last checked */
	struct entry_heard result; /* so far */
	struct entry_heard outcome; /* of the last listener that ended */
	bool outcome_is_new;
	double sweep[REL_CNT]; /* how far each relative control has moved... */
	uint64_t sweep_us; /* ...since this time */
};

/* Starts, replaces or cancels the listener, as the client's state asks. */
void listen_apply(struct client *client);

/* Cancels the seat holder's listener if its player's last device has gone. NULL does nothing. */
void listen_review(struct client *client);

bool listen_is_on(const struct client *client, const struct device *device);
bool listen_takes(struct client *client, const struct press *press);
bool listen_takes_delta(struct client *client, const struct device *device, uint16_t control,
			double delta);
void listen_release(struct engine *engine, const struct press *press, bool cancelled);

/* Forgets a half-collected chord, whose releases will never be heard. */
void listen_interrupt(struct client *client);

void listen_publish(struct client *client);
