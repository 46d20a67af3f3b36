/* What single calls of the shared library cost, with no daemon. */
#include <SDL.h>
#include <tact-local.h>

#include "tests/bench/play.h"

#define ROUNDS 31
#define CALLS 200000
#define ASKED 8
#define PEER "SDL_GameControllerGetButton"

static const char *const asked[ASKED] = {
	"Jump", "Fire", "Reload", "Crouch", "Sprint", "Move/Forward", "Move/Right", "Weapon/Next",
};

/* Adds the CPU time of one call, and requires that so many of the calls gave true. */
#define time_some(samples, count, call, expected)                                               \
	do {                                                                                    \
		double start_ns_ = read_ns(CLOCK_THREAD_CPUTIME_ID);                            \
		unsigned total_ = 0;                                                            \
                                                                                                \
		for (unsigned i = 0; i < (count); i++)                                          \
			total_ += (call);                                                       \
		samples_add(samples, (read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns_) / (count)); \
		require(total_ == (expected));                                                  \
	} while (0)
#define time_calls(samples, call, expected) time_some(samples, CALLS, call, expected)

static struct tact_map *make_map(unsigned actions)
{
	struct tact_map *map = play_map(actions - (ASKED - 1));

	for (size_t i = 1; i < ASKED; i++)
		require(tact_map_define(map, asked[i], "KEY_F1") >= 0);
	return map;
}

/* Its first button is down. SDL answers from the same table as for a real pad. */
static SDL_GameController *open_sdl_pad(void)
{
	SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
	require(SDL_Init(SDL_INIT_GAMECONTROLLER) == 0);

	SDL_GameController *pad = SDL_GameControllerOpen(
		SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0));

	require(pad);
	SDL_JoystickSetVirtualButton(SDL_GameControllerGetJoystick(pad), 0, SDL_PRESSED);
	SDL_GameControllerUpdate();
	return pad;
}

static void measure_queries(struct tact *tact, const struct tact_frame *frame, tact_context player,
			    const struct tact_command *command, const struct tact_map *map)
{
	static struct row
		row = { "query", "ns", PEER, 0.75,
			.note = "Eight of 32 actions by name, and SDL's first eight buttons." },
		by_id = { "query_id", "ns", PEER, 0.25 },
		in_command = { "query_command", "ns", PEER, .note = "The same in a command." },
		large = { "query_large", "ns", PEER, .note = "The same among 320 actions." },
		keys = { "query_keys", "ns", "SDL_GetKeyboardState's array",
			 .note = "As query. The array has no names, edges or players." };
	static struct samples empty;
	SDL_GameController *pad = open_sdl_pad();
	const volatile Uint8 *array = SDL_GetKeyboardState(NULL);
	struct tact *other = tact_local_create(NULL);
	struct tact_map *large_map = make_map(10 * USUAL_ACTIONS);
	tact_context large_player = tact_attach(other, large_map, NULL);
	uint64_t ids[ASKED];

	tact_virtual_control(other, tact_virtual_add(other, TACT_DEVICE_KEYBOARD, NULL), KEY_SPACE,
			     1);

	const struct tact_frame *large_frame = tact_update(other);

	for (size_t i = 0; i < ASKED; i++)
		ids[i] = tact_action_id(tact, player, asked[i]);
	for (int round = 0; round < ROUNDS; round++) {
		time_calls(&row.tact, tact_held(frame, player, asked[i % ASKED]), CALLS / ASKED);
		time_calls(&by_id.tact, tact_id_held(frame, ids[i % ASKED]), CALLS / ASKED);
		time_calls(&in_command.tact, tact_command_held(command, map, asked[i % ASKED]),
			   CALLS / ASKED);
		time_calls(&large.tact, tact_held(large_frame, large_player, asked[i % ASKED]),
			   CALLS / ASKED);
		time_calls(&row.baseline,
			   SDL_GameControllerGetButton(pad, (SDL_GameControllerButton)(i % ASKED)),
			   CALLS / ASKED);
		time_calls(&keys.baseline, array[SDL_SCANCODE_A + i % ASKED], 0);
		time_calls(&empty, !tact_version(), 0);
	}
	by_id.baseline = in_command.baseline = large.baseline = row.baseline;
	keys.tact = row.tact;
	snprintf(by_id.note, sizeof(by_id.note),
		 "The same actions by id. A call of the library that does nothing takes %.2f ns.",
		 samples_percentile(&empty, 50));
	row_print(&row);
	row_print(&keys);
	row_print(&by_id);
	row_print(&in_command);
	row_print(&large);
	tact_disconnect(other);
	tact_map_destroy(large_map);
	SDL_Quit();
}

static void measure_packets(const struct tact_command *command)
{
	static struct row encode = { "packet_encode", "ns", .note = "Eight such commands." },
			  decode = { "packet_decode", "ns", .note = "The same packet." };
	static unsigned char bytes[2 * TACT_COMMAND_MAX_BYTES * 8];
	struct tact_command commands[8];

	for (uint32_t i = 0; i < LENGTH(commands); i++) {
		commands[i] = *command;
		commands[i].tick += i;
		commands[i].sequence += i;
		commands[i].pointer.dx += (int32_t)i;
		commands[i].view[1] += (float)i / 100;
	}

	int size = tact_packet_encode(commands, 8, bytes, sizeof(bytes));

	for (int round = 0; round < ROUNDS; round++) {
		time_some(&encode.tact, 1000,
			  tact_packet_encode(commands, 8, bytes, sizeof(bytes)) == size, 1000);
		time_some(&decode.tact, 1000,
			  tact_packet_decode(commands, 8, bytes, (size_t)size) == 8, 1000);
	}
	row_print(&encode);
	row_print(&decode);
}

static void measure_encoding(const struct tact_command *command)
{
	struct row encode = { "encode", "ns" }, decode = { "decode", "ns" };
	unsigned char bytes[TACT_COMMAND_MAX_BYTES];
	int size = tact_command_encode(command, bytes, sizeof(bytes));
	struct tact_command copy;

	require(size > 0);
	for (int round = 0; round < ROUNDS; round++) {
		time_calls(&encode.tact, tact_command_encode(command, bytes, sizeof(bytes)) == size,
			   CALLS);
		time_calls(&decode.tact, tact_command_decode(&copy, bytes, (size_t)size) == 0,
			   CALLS);
	}
	require(copy.pointer.dx == command->pointer.dx && copy.slots[1].held);
	snprintf(encode.note, sizeof(encode.note), "A jump while aiming takes %d bytes.", size);
	snprintf(decode.note, sizeof(decode.note), "The same command.");
	row_print(&encode);
	row_print(&decode);
}

int main(UNUSED int argc, char **argv)
{
	struct tact *tact = tact_local_create(NULL);
	struct tact_map *map = make_map(USUAL_ACTIONS);

	rows_init(argv);
	require(tact);

	tact_context player = tact_attach(tact, map, NULL);
	int keyboard = tact_virtual_add(tact, TACT_DEVICE_KEYBOARD, NULL);
	int mouse = tact_virtual_add(tact, TACT_DEVICE_MOUSE, NULL);

	tact_update(tact);
	tact_virtual_control(tact, keyboard, KEY_SPACE, 1);
	tact_virtual_motion(tact, mouse, 12, -3);
	tact_set_view(tact, player, (const float[]){ 0, 0.6F, 0, 0.8F });
	tact_local_advance(tact, 16667);

	const struct tact_frame *frame = tact_update(tact);

	tact_begin_tick(tact);

	struct tact_command command = tact_command(tact, player);

	measure_queries(tact, frame, player, &command, map);
	measure_encoding(&command);
	measure_packets(&command);
	tact_disconnect(tact);
	tact_map_destroy(map);
}
