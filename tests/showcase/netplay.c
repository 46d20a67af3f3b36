/* The rollback example: its two sides in one process, on a stepped clock, and then as programs. */
#include <stdio.h>

#include "examples/netplay/bad-link.h"
#include "examples/netplay/thumbs.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

#define TICKS 600

static struct side {
	struct rollback game;
	struct thumbs thumbs;
	struct bad_link uplink;
} sides[PLAYERS];
static struct tact_command played[TICKS][PLAYERS];

static void step(struct side *side, struct side *other)
{
	struct packet packet = { 0 };

	if (side->game.tick < TICKS && rollback_can_advance(&side->game)) {
		struct tact_command *command = &played[side->game.tick][side->game.me];

		*command = thumbs_play(&side->thumbs);
		rollback_advance(&side->game, command);
	}
	packet.size = rollback_write_packet(&side->game, packet.bytes);
	bad_link_send(&side->uplink, packet);
	while (bad_link_receive(&side->uplink, &packet))
		rollback_read_packet(&other->game, packet.bytes, packet.size);
}

/* Checks both sides against a game with no network, and returns how often the first rolled back. */
static unsigned play(const struct tact_map *map, unsigned short seed)
{
	struct world expected = { 0 };

	for (size_t i = 0; i < PLAYERS; i++) {
		sides[i].uplink = (struct bad_link){ .seed = { 1, (unsigned short)i, seed } };
		assert_true(rollback_init(&sides[i].game, map, i));
		assert_true(thumbs_init(&sides[i].thumbs, map, (unsigned short)(2 * seed + i)));
	}
	for (int now = 0; !rollback_agreed(&sides[0].game, TICKS); now++) {
		assert_in_range(now, 0, 2 * TICKS);
		step(&sides[0], &sides[1]);
		/* The second side stalls once, for longer than the first may run ahead. */
		if (now < 200 || now > 200 + 2 * MAX_AHEAD)
			step(&sides[1], &sides[0]);
	}
	for (size_t tick = 0; tick < TICKS; tick++)
		world_step(&expected, played[tick], map);
	for (size_t i = 0; i < PLAYERS; i++) {
		assert_memory_equal(&sides[i].game.world, &expected, sizeof(expected));
		assert_int_equal(expected.runners[i].jumps, sides[i].thumbs.jumps);
		assert_true(sides[i].uplink.lost && sides[i].uplink.doubled &&
			    sides[i].uplink.reordered);
		rollback_finish(&sides[i].game);
		thumbs_finish(&sides[i].thumbs);
	}
	return sides[0].game.rollbacks;
}

TEST(both_sides_end_in_one_state_after_delay_loss_and_reordering)
{
	struct tact_map *map = world_map();

	for (unsigned short seed = 1; seed <= 8; seed++)
		assert_in_range(play(map, seed), 5, TICKS / 10);
	tact_map_destroy(map);
}

TEST(rounding_saves_most_rollbacks)
{
	struct tact_map *map = world_map();
	unsigned rounded = play(map, 1);

	tact_map_set_axis_steps(map, 0);

	unsigned raw = play(map, 1);

	printf("# rollbacks in %d ticks: %u with rounding, %u without\n", TICKS, rounded, raw);
	assert_true(4 * rounded < raw);
	tact_map_destroy(map);
}

TEST(two_programs_print_the_same_result)
{
	static struct program first, second;

	program_start(&first, EXAMPLES "netplay", "7");
	program_expect(&first, "\n");

	char *port = strndup(first.text + strlen("port "), first.seen - strlen("port \n"));

	program_start(&second, EXAMPLES "netplay", "8", port);
	free(port);
	assert_int_equal(program_finish(&second, 0), 0);
	assert_int_equal(program_finish(&first, 0), 0);
	assert_contains(second.text, program_expect(&first, "result: x "));
}
