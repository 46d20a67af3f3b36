/* A game on the shared libtact. */
#include "tests/bench/play.h"
#include "tests/bench/reader.h"

static struct tact *tact;
static const struct tact_frame *frame;
static tact_context player;

void reader_open(UNUSED char **nodes)
{
	tact = tact_connect("bench", 0);
	player = play_attach(tact, USUAL_ACTIONS, 0);
	while (!tact_device(tact, NODE_COUNT - 1)) {
		require(tact_wait(tact, 20000) == 1);
		reader_pump();
	}
	require(!tact_device(tact, NODE_COUNT));
}

void reader_pump(void)
{
	frame = tact_update(tact);
}

void reader_look(struct intake *intake)
{
	intake->motion += tact_pointer(frame, player).dx;
	intake->jumped |= tact_pressed(frame, player, "Jump");
}

void reader_wait(void)
{
	tact_wait(tact, -1);
}
