/*
 * Two controllers that join and leave during play. Both read "Move" and "Jump" through the same
 * code; each has its half of the keyboard, and the pad of its player.
 */
#include <math.h>
#include <stdio.h>
#include <tact.h>

#include "terminal.h"

#define PLAYERS 2
#define TRACK 60

struct controller {
	const char *help, *toggle, *move, *jump;
	struct tact_map *map;
	tact_context context; /* id 0 while it is out, which reads as nothing held */
	float position;
	uint32_t jumps;
};

static void join_or_leave(struct tact *input, struct controller *controller, uint32_t player)
{
	/* The keyboard belongs to no player, so sharing lets both controllers hear it. */
	struct tact_context_options options = { .flags = TACT_CONTEXT_SHARED, .player = player };

	if (controller->context.id) {
		tact_detach(input, controller->context);
		controller->context = (tact_context){ 0 };
	} else {
		controller->context = tact_attach(input, controller->map, &options);
	}
}

/* A pad that belongs to player 1 or 2 toggles that player. Any other takes the first free place. */
static void join_by_pad(struct tact *input, struct controller *controllers, uint32_t pad)
{
	const struct tact_device *device = tact_device_by_id(input, pad);

	if (device && device->player >= 1 && device->player <= PLAYERS) {
		join_or_leave(input, &controllers[device->player - 1], device->player);
		return;
	}
	for (uint32_t player = 1; player <= PLAYERS; player++) {
		if (!controllers[player - 1].context.id) {
			tact_claim_device(input, pad, player);
			join_or_leave(input, &controllers[player - 1], player);
			return;
		}
	}
}

static void simulate(struct tact *input, struct controller *controller)
{
	struct tact_command command = tact_command(input, controller->context);
	float move = tact_command_axis(&command, controller->map, "Move");

	controller->position = fminf(fmaxf(controller->position + move / 2, 0), TRACK);
	controller->jumps += tact_command_action(&command, controller->map, "Jump").presses;
}

static void draw(struct tact *input, const struct controller *controller, uint32_t player)
{
	bool live = tact_context_state(input, controller->context) == TACT_CONTEXT_LIVE;
	int position = (int)controller->position;

	terminal_picture("%s", "");
	terminal_line("Player %u is %s, jumps: %u", player, live ? "in" : "out", controller->jumps);
	terminal_picture("[%*s%c%*s]", position, "", live ? '@' : '.', TRACK - position, "");
	terminal_picture("%s", controller->help);
}

int main(void)
{
	struct controller controllers[PLAYERS] = {
		{ "1: join or leave   A, D: move   W: jump", "Join/1", "KEY_D, -KEY_A, PAD_LEFT_X",
		  "KEY_W, PAD_SOUTH", tact_map_create() },
		{ "2: join or leave   Left, Right: move   Up: jump", "Join/2",
		  "KEY_RIGHT, -KEY_LEFT, PAD_LEFT_X", "KEY_UP, PAD_SOUTH", tact_map_create() },
	};
	struct tact_map *map = tact_map_create();
	struct tact *input = tact_connect("controllers", TACT_NO_SEAT);

	if (!input || !map || !controllers[0].map || !controllers[1].map) {
		perror("controllers");
		return 1;
	}
	for (size_t i = 0; i < PLAYERS; i++) {
		tact_map_define(controllers[i].map, "Move", controllers[i].move);
		tact_map_define(controllers[i].map, "Jump", controllers[i].jump);
	}
	tact_map_define(map, "Join/1", "KEY_1");
	tact_map_define(map, "Join/2", "KEY_2");
	tact_map_define(map, "Join/Pad", "PAD_START");
	tact_map_define(map, "Quit", "KEY_ESC");

	tact_context lobby = tact_attach(input, map, NULL);

	tact_set_tick_rate(input, 60, 1);
	tact_request_seat(input, NULL);
	terminal_open();
	while (terminal_present()) {
		const struct tact_frame *frame = tact_update(input);

		if (tact_pressed(frame, lobby, "Quit"))
			break;
		while (tact_next_tick(input))
			for (size_t i = 0; i < PLAYERS; i++)
				simulate(input, &controllers[i]);
		if (tact_pressed(frame, lobby, "Join/Pad"))
			join_by_pad(input, controllers, tact_pressed_by(frame, lobby, "Join/Pad"));
		terminal_line("%s", tact_frame_info(frame).focused ?
					    "Start on a pad: join or leave   Esc: quit" :
					    tact_status_text(input));
		for (uint32_t i = 0; i < PLAYERS; i++) {
			if (tact_pressed(frame, lobby, controllers[i].toggle))
				join_or_leave(input, &controllers[i], i + 1);
			draw(input, &controllers[i], i + 1);
		}
	}
	tact_disconnect(input);
	tact_map_destroy(map);
	for (size_t i = 0; i < PLAYERS; i++)
		tact_map_destroy(controllers[i].map);
	return 0;
}
