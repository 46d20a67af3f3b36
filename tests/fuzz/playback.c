/* A game's own recording, as a stranger's bug report would bring it: with checksums that are right. */
#include "tests/fuzz/file.h"
#include "tests/fuzz/game.h"

#define HEADER "tact-game-recording 1\n"
#define MAX_FRAMES 4

static void mend_checksums(uint8_t *bytes, size_t size)
{
	uint32_t hash = 0x811c9dc5;

	for (size_t place = strlen(HEADER); place + 9 <= size;) {
		size_t end = place + 5 + (bytes[place] | (size_t)bytes[place + 1] << 8);

		if (end + 4 > size)
			return;
		while (place < end)
			hash = (hash ^ bytes[place++]) * 0x01000193;
		for (unsigned shift = 0; shift < 32; shift += 8)
			bytes[place++] = (uint8_t)(hash >> shift);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static uint8_t bytes[2048];
	struct tact *game = start_game((struct internal_options){ .rate_hz = 1000 });

	size = MIN(size, sizeof(bytes));
	memcpy(bytes, data, size);
	mend_checksums(bytes, size);
	if (tact_play_recording(game, file_with(bytes, size), TACT_PLAY_CUT) == 0) {
		for (int i = 0; i < MAX_FRAMES; i++) {
			tact_begin_tick(game);
			tact_command(game, (tact_context){ 1 });
			read_frame(game);
		}
	}
	tact_disconnect(game);
	return 0;
}
