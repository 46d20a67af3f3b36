/* A newer library may ask for what this daemon lacks. That is refused by name, never ignored. */
#pragma once

#include "protocol/request.h"

#define REFUSAL_SIZE 160

/* Takes a request that request_fault() has passed. If it gives false, "refusal" says why. */
bool context_is_understood(const struct request_context *request, size_t size,
			   char refusal[REFUSAL_SIZE]);
