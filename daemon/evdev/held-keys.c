#include "daemon/evdev/held-keys.h"

#include <assert.h>

bool held_keys_update(struct held_keys *keys, uint32_t key, bool down, uint64_t time_us)
{
	bool is_tool = key >= BTN_DIGI && key < BTN_WHEEL;

	if (down && control_set_has(&keys->echo, key) && time_us >= keys->echo_from_us &&
	    time_us <= keys->echo_until_us)
		return false;
	keys->event_count++;
	keys->last_event_us = time_us;
	if (!is_tool && control_set_has(&keys->down, key) != down) {
		assert(down || keys->count > 0);
		keys->down.words[key / 64] ^= UINT64_C(1) << key % 64;
		keys->count = down ? keys->count + 1 : keys->count - 1;
	}
	return true;
}

void held_keys_expect_echo(struct held_keys *keys, const struct control_set *echo, uint64_t from_us,
			   uint64_t until_us)
{
	keys->echo = *echo;
	keys->echo_from_us = from_us;
	keys->echo_until_us = until_us;
}
