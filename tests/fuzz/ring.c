/* The ring as the library reads it, with any bytes in it. */
#include "libclient/api/connection.h"
#include "tests/fuzz/game.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tact *game = start_game(&(struct engine_options){ .rate_hz = 1000 }, 0);
	struct ring *ring = (struct ring *)game->session.reader.ring;

	/* At the very end of the ring, so that reading past an entry is reading past the memory. */
	size = MIN(size, RING_SIZE);
	game->session.reader.tail = (uint32_t)(RING_SIZE - size) & ~7U;
	memcpy(ring->bytes + game->session.reader.tail % RING_SIZE, data, size);
	ring->head = game->session.reader.tail + (uint32_t)size;
	read_everything(game);
	read_everything(game);
	tact_disconnect(game);
	return 0;
}
