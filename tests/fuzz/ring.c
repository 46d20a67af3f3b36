/* The ring as the library reads it, with any bytes in it. */
#include "tests/fuzz/game.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tact *game = start_game((struct internal_options){ .rate_hz = 1000 });
	struct ring_reader *reader = internal_reader(game);
	struct ring *ring = (struct ring *)reader->ring;

	/* At the very end of the ring, so that reading past an entry is reading past the memory. */
	size = MIN(size, RING_SIZE);
	reader->tail = (uint32_t)(RING_SIZE - size) & ~7U;
	memcpy(ring->bytes + reader->tail % RING_SIZE, data, size);
	ring->head = reader->tail + (uint32_t)size;
	read_everything(game);
	read_everything(game);
	tact_disconnect(game);
	return 0;
}
