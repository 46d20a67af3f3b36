/* Numbers requests and hands them to the back end. */
#pragma once

#include "protocol/request.h"

struct sender {
	/* Returns 0, or -EAGAIN if the socket is full, or -ENOTCONN if there is no daemon. */
	int (*send)(struct tact *tact, const struct request *request, size_t size);
	struct tact *tact;
	uint32_t serial; /* of the last request */
};

static inline int sender_send(struct sender *sender, struct request *request, size_t size)
{
	request->serial = ++sender->serial;
	return sender->send(sender->tact, request, size);
}
