/* Numbers requests and hands them to the back end. */
#pragma once

#include "libclient/base/warnings.h"
#include "protocol/request.h"

struct sender {
	/* Returns 0, or -EAGAIN if the socket is full, or -ENOTCONN if there is no daemon. */
	int (*send)(struct tact *tact, const struct request *request, size_t size);
	struct tact *tact;
	struct warnings *warnings;
	bool connected; /* the hello has gone out */
	bool negotiated; /* and the daemon has said which features it has */
	uint32_t features; /* enum protocol_feature: those that both ends have; until then 0 */
	uint32_t serial; /* of the last request */
};

static inline int sender_send(struct sender *sender, struct request *request, size_t size)
{
	request->serial = ++sender->serial;
	return sender->send(sender->tact, request, size);
}

/* Whether the daemon is known not to have a feature. */
static inline bool sender_lacks(const struct sender *sender, uint32_t feature)
{
	return sender->negotiated && !(sender->features & feature);
}
