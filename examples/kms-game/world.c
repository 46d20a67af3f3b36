#include "world.h"

#include <math.h>
#include <stdlib.h>

#include "../paint.h"

#define MARGIN 40.0F
#define THRUST 0.6F
#define DRAG 0.92F
#define BOLT_SPEED 13.0F
#define REACH 44.0F

void world_init(struct world *world)
{
	*world = (struct world){ .star = { STAGE_WIDTH / 2.0F, STAGE_HEIGHT / 2.0F },
				 .seed = { 7 } };
	for (size_t i = 0; i < PLAYERS; i++) {
		struct tact_vector start = { i ? STAGE_WIDTH - 240 : 240, world->star.y };
		struct ship *ship = &world->ships[i];

		*ship = (struct ship){ .body = { start, start }, .heading = { i ? -1 : 1, 0 } };
		for (size_t age = 0; age < TRAIL; age++)
			ship->trail[age] = start;
	}
}

static float distance(struct tact_vector a, struct tact_vector b)
{
	return hypotf(a.x - b.x, a.y - b.y);
}

static void move(struct body *body)
{
	body->before = body->at;
	body->at.x += body->speed.x;
	body->at.y += body->speed.y;
}

static void turn(struct ship *ship, float x, float y)
{
	float length = hypotf(x, y);

	if (length > 0)
		ship->heading = (struct tact_vector){ x / length, y / length };
}

static void fly(struct ship *ship, struct tact_vector thrust)
{
	struct body *body = &ship->body;

	turn(ship, thrust.x, thrust.y);
	body->speed.x = body->speed.x * DRAG + thrust.x * THRUST;
	body->speed.y = body->speed.y * DRAG + thrust.y * THRUST;
	move(body);
	body->at.x = fminf(fmaxf(body->at.x, MARGIN), STAGE_WIDTH - MARGIN);
	body->at.y = fminf(fmaxf(body->at.y, 3 * MARGIN), STAGE_HEIGHT - 2 * MARGIN);
	for (size_t age = TRAIL - 1; age > 0; age--)
		ship->trail[age] = ship->trail[age - 1];
	ship->trail[0] = body->before;
}

static void fire(struct ship *ship)
{
	struct tact_vector speed = { ship->heading.x * BOLT_SPEED, ship->heading.y * BOLT_SPEED };

	ship->bolts[ship->shots++ % BOLTS] = (struct body){ ship->body.at, ship->body.at, speed };
}

static bool take_bolts(struct ship *ship, struct ship *rival)
{
	bool hit = false;

	for (struct body *bolt = rival->bolts; bolt < rival->bolts + BOLTS; bolt++) {
		move(bolt);
		if (distance(bolt->at, ship->body.at) < REACH) {
			ship->body.speed = bolt->speed;
			ship->dazed = DAZE_TICKS;
			*bolt = (struct body){ 0 };
			hit = true;
		}
	}
	return hit;
}

uint32_t world_step(struct world *world, size_t player, const struct tact_command *command,
		    const struct tact_map *map)
{
	struct ship *ship = &world->ships[player];
	struct tact_vector thrust = tact_command_vector(command, map, "Move/Right", "Move/Down");
	uint32_t aimed = tact_command_action(command, map, "Fire/Aimed").presses;
	uint32_t shots = aimed + tact_command_action(command, map, "Fire").presses;
	uint32_t events = shots ? EVENT_FIRED : 0;

	fly(ship, ship->dazed ? (struct tact_vector){ 0 } : thrust);
	ship->dazed -= ship->dazed > 0;
	if (aimed)
		turn(ship, command->pointer.x - ship->body.at.x,
		     command->pointer.y - ship->body.at.y);
	while (shots--)
		fire(ship);
	if (take_bolts(ship, &world->ships[!player]))
		events |= EVENT_HIT;
	if (distance(ship->body.at, world->star) < REACH) {
		ship->score++;
		world->star.x = (float)(0.1 + 0.8 * erand48(world->seed)) * STAGE_WIDTH;
		world->star.y = (float)(0.2 + 0.6 * erand48(world->seed)) * STAGE_HEIGHT;
		events |= EVENT_SCORED;
	}
	return events;
}
