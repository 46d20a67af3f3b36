/* What each request may look like, who may send it, and when it applies. */
#pragma once

#include "protocol/request.h"

enum request_timing {
	TIMING_OPENING, /* it is a connection's first message, and only that */
	TIMING_AT_POLL, /* the engine applies it at the start of a poll */
	TIMING_ON_ARRIVAL, /* it is input, so it does not wait */
};

/* What the two ends of a connection agreed on, and which socket it came through. */
struct connection_terms {
	uint32_t version;
	uint32_t features;
	bool control;
};

struct request_spec {
	const char *name;
	enum request_timing timing;
	bool privileged; /* only on the control socket */
	size_t size; /* the whole size, or the least if items follow */
	size_t item_size, max_items;
	/* What is wrong with a request of a possible size, or NULL. It may be NULL itself. */
	const char *(*fault)(const void *request, size_t size,
			     const struct connection_terms *terms);
};

/* NULL for a type that this version does not know. */
const struct request_spec *request_spec(uint32_t type);

/*
 * What is wrong with a message, or NULL. Nothing else needs to check one. From version 2 on, a
 * request of an unknown type passes, so that the engine can refuse it and keep the client.
 */
const char *request_fault(const struct request *request, size_t size,
			  const struct connection_terms *terms);

/* Chooses the newest version that both ends speak, and their features. False if there is none. */
bool request_negotiate(const struct request_hello *hello, struct connection_terms *terms);
