/* A game of four players who aim with their gyros, on the shared libtact. */
#include "tests/bench/gyro.h"
#include "tests/bench/play.h"
#include "tests/bench/reader.h"

static struct tact *tact;
static const struct tact_frame *frame;
static tact_context players[GYRO_PADS];

/* Keeps the query for the pitch, which nothing else here needs. */
static volatile float pitch;

static size_t count_gyros(void)
{
	size_t count = 0;

	for (size_t i = 0; tact_device(tact, i); i++)
		count += (tact_device(tact, i)->flags & TACT_DEVICE_HAS_GYRO) != 0;
	return count;
}

void reader_open(UNUSED char **nodes)
{
	struct tact_map *map = play_map(USUAL_ACTIONS - 1);

	tact = tact_connect("bench", 0);
	require(tact_map_define(map, "Look/Right", "REL_X, PAD_GYRO_YAW") >= 0);
	require(tact_map_define(map, "Look/Up", "REL_Y, PAD_GYRO_PITCH") >= 0);
	for (uint32_t i = 0; i < GYRO_PADS; i++)
		players[i] = tact_attach(
			tact, map, &(struct tact_context_options){ TACT_CONTEXT_SHARED, i + 1 });
	tact_map_destroy(map);
	require(tact_sync(tact, 20000) == 0);
	for (reader_pump(); count_gyros() < GYRO_PADS; reader_pump())
		require(tact_wait(tact, 20000) == 1);
}

void reader_pump(void)
{
	frame = tact_update(tact);
}

void reader_look(struct intake *intake)
{
	for (size_t i = 0; i < GYRO_PADS; i++) {
		intake->motion += (long)(tact_axis(frame, players[i], "Look/Right") /
						 GYRO_DEGREES_PER_SAMPLE +
					 0.5);
		pitch = tact_axis(frame, players[i], "Look/Up");
	}
	intake->jumped |= tact_pressed(frame, players[0], "Jump");
}

void reader_wait(void)
{
	tact_wait(tact, -1);
}
