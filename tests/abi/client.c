/* Sends a little of everything through the daemon and says what came back. Built for 32 bits. */
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <tact.h>

int main(void)
{
	static const uint32_t keys[] = { KEY_EQUAL, KEY_E, KEY_SPACE, KEY_SPACE, KEY_SPACE };
	struct tact_map *map = tact_map_create();
	struct tact *input = tact_connect("32 bits", TACT_CONTROL);

	tact_map_define(map, "Jump", "KEY_SPACE");
	tact_capture(input, TACT_CAPTURE_TEXT);

	tact_context player = tact_attach(input, map, NULL);
	int device = tact_virtual_add(input, TACT_DEVICE_KEYBOARD, NULL);

	for (tact_update(input); tact_status(input) != TACT_STATUS_FOCUSED; tact_update(input))
		tact_wait(input, -1);
	tact_set_tick_rate(input, 60000, 1001);
	for (size_t i = 0; i < sizeof(keys) / sizeof(keys[0]); i++) {
		tact_virtual_control(input, device, keys[i], 1);
		tact_virtual_control(input, device, keys[i], 0);
		tact_virtual_motion(input, device, -3, 0);
	}
	tact_sync(input, -1);

	struct tact_frame *frame = tact_frame_retain(tact_update(input));
	unsigned commanded = 0;

	for (; commanded < 3; tact_wait(input, -1), tact_update(input)) {
		while (tact_next_tick(input)) {
			struct tact_command command = tact_command(input, player);

			commanded += tact_command_action(&command, map, "Jump").presses;
		}
	}

	size_t length;
	const uint32_t *text = tact_text(frame, player, &length);
	char utf8[32];

	tact_to_utf8(text, length, utf8, sizeof(utf8));
	printf("%zu-byte pointers: %u presses, %u commanded, dx %d, text \"%s\"\n", sizeof(void *),
	       tact_action(frame, player, "Jump").presses, commanded,
	       tact_pointer(frame, player).dx, utf8);
	tact_frame_release(frame);
	tact_disconnect(input);
	tact_map_destroy(map);
	return 0;
}
