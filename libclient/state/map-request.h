/* Turns a map into the request that attaches it. */
#pragma once

#include "libclient/frame/action-table.h"
#include "protocol/request.h"

/*
 * The caller fills in the context's id and options, and frees the request. Returns NULL if memory
 * runs out.
 */
struct request_context *map_request_create(const struct action_table *table,
					   const struct tact_map *map, size_t *size);
