/* The inside of a map, for the code that attaches, loads and saves one. */
#pragma once

#include "libclient/error.h"
#include "libclient/map/binding.h"
#include "libclient/names.h"

struct map_action {
	struct binding *bindings;
	size_t binding_count;
	struct tact_action_options options;
};

struct tact_map {
	struct names names; /* in definition order; number 0 is TACT_UI_CLICK */
	struct map_action *actions; /* in the same order */
	uint32_t fingerprint; /* never 0 */
	bool stretch;
	char error[MESSAGE_SIZE];
};
