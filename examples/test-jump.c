/* A game's own test: a key reaches an action and a tick, with no daemon and no sleep. */
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <tact-local.h>

int main(void)
{
	struct tact_map *map = tact_map_create();
	struct tact *input = tact_local_create(NULL);
	int keyboard = tact_virtual_add(input, TACT_DEVICE_KEYBOARD, NULL), jumps = 0;

	tact_map_define(map, "Jump", "KEY_SPACE");
	tact_context player = tact_attach(input, map, NULL);
	tact_set_tick_rate(input, 60, 1);
	tact_update(input);

	tact_virtual_control(input, keyboard, KEY_SPACE, 1);
	tact_local_advance(input, 50000); /* three ticks */
	tact_update(input);
	while (tact_next_tick(input)) {
		struct tact_command command = tact_command(input, player);
		jumps += tact_command_pressed(&command, map, "Jump");
	}
	printf("%s 1 - a held key jumps once\n1..1\n", jumps == 1 ? "ok" : "not ok");
	tact_disconnect(input);
	tact_map_destroy(map);
	return jumps != 1;
}
