#include "world.h"

#include <math.h>
#include <stdlib.h>

#define SPEEDS 4
#define WIDTH 10

struct tact_map *world_map(void)
{
	struct tact_map *map = tact_map_create();

	if (!map)
		return NULL;
	tact_map_define(map, "Run", "KEY_D, -KEY_A, PAD_LEFT_X");
	tact_map_define(map, "Jump", "KEY_SPACE, PAD_SOUTH");

	/* Without these, a stick's jitter or a nudged mouse would spoil nearly every prediction. */
	tact_map_set_axis_steps(map, SPEEDS);
	tact_map_set_omit_pointer(map, true);
	return map;
}

static void step_runner(struct runner *runner, const struct tact_command *command,
			const struct tact_map *map)
{
	/* A peer may send any finite value. */
	float run = fminf(fmaxf(tact_command_axis(command, map, "Run"), -1), 1);
	bool jumps = tact_command_pressed(command, map, "Jump");

	runner->x += (int32_t)(run * SPEEDS);
	runner->jumps += jumps;
	runner->lift = jumps ? 8 : runner->lift - 1;
	runner->height += runner->lift;
	if (runner->height <= 0)
		runner->height = runner->lift = 0;
}

void world_step(struct world *world, const struct tact_command commands[PLAYERS],
		const struct tact_map *map)
{
	struct runner *first = &world->runners[0], *second = &world->runners[1];

	for (size_t i = 0; i < PLAYERS; i++)
		step_runner(&world->runners[i], &commands[i], map);
	if (abs(first->x - second->x) < WIDTH && abs(first->height - second->height) < WIDTH) {
		int32_t shove = first->x <= second->x ? 2 : -2;

		first->x -= shove;
		second->x += shove;
	}
	for (const struct runner *runner = first; runner <= second; runner++)
		world->checksum = (world->checksum * 31 + (uint32_t)runner->x) * 31 +
				  (uint32_t)runner->height;
}
