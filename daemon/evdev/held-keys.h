/*
 * Which keys and buttons of a node are down, from the events that were read. Asking the kernel
 * instead would drop the key events that wait unread in its buffer.
 */
#pragma once

#include "protocol/control.h"

/* All zeros has no key down. */
struct held_keys {
	struct control_set down;
	uint32_t count;
	uint64_t event_count, last_event_us;
	struct control_set echo;
	uint64_t echo_from_us, echo_until_us;
};

/* Notes a press or release. False for a press that the daemon itself wrote, which is no input. */
bool held_keys_update(struct held_keys *keys, uint32_t key, bool down, uint64_t time_us);

/* Says that presses of these keys between two times are the daemon's own writes, read back. */
void held_keys_expect_echo(struct held_keys *keys, const struct control_set *echo, uint64_t from_us,
			   uint64_t until_us);
