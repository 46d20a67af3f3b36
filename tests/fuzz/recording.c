/* Recordings, read and fed to an engine. Keymaps are left out: that parser is xkbcommon's. */
#include "tactctl/record/recording.h"
#include "tests/fuzz/game.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(recording_close)
	struct recording_reader reader = { .file = fmemopen((void *)data, size, "r") };

	if (!reader.file || recording_open(&reader) != RECORDING_OK)
		return 0;

	struct tact *game = start_game((struct internal_options){
		.rate_hz = reader.options.rate_hz,
		.eager = reader.options.eager,
		.locked = reader.options.locked,
		.start_us = reader.start_us,
	});

	while (recording_read(&reader) == RECORDING_OK) {
		struct event event = reader.line.event;

		event.time_us = MIN(event.time_us, internal_now_us(game) + US_PER_S);
		if (event.type != EVENT_LAYOUT)
			internal_feed(game, &event);
	}
	read_everything(game);
	tact_disconnect(game);
	return 0;
}
