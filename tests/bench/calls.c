/* What single calls of the shared library cost, with no daemon. */
#include <SDL.h>
#include <tact-local.h>

#include "tests/bench/play.h"

#define ROUNDS 31
#define CALLS 200000
#define ASKED 8

static const char *const asked[ASKED] = {
	"Jump", "Fire", "Reload", "Crouch", "Sprint", "Move/Forward", "Move/Right", "Weapon/Next",
};

/* Adds the CPU time of one call, and requires that so many of the calls gave true. */
#define time_calls(samples, call, expected)                                                   \
	do {                                                                                  \
		double start_ns_ = read_ns(CLOCK_THREAD_CPUTIME_ID);                          \
		unsigned total_ = 0;                                                          \
                                                                                              \
		for (unsigned i = 0; i < CALLS; i++)                                          \
			total_ += (call);                                                     \
		samples_add(samples, (read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns_) / CALLS); \
		require(total_ == (expected));                                                \
	} while (0)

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

static void measure_queries(struct tact *tact, const struct tact_frame *frame, tact_context player)
{
	struct row row = { "query", "ns", "SDL_GameControllerGetButton", 1,
			   .note = "Eight of 32 actions by name, and SDL's first eight buttons." };
	struct row by_id = { "query_id", "ns", "SDL_GameControllerGetButton", 0.5,
			     .note = "The same actions by id." };
	SDL_GameController *pad = open_sdl_pad();
	uint64_t ids[ASKED];

	for (size_t i = 0; i < ASKED; i++)
		ids[i] = tact_action_id(tact, player, asked[i]);
	for (int round = 0; round < ROUNDS; round++) {
		time_calls(&row.tact, tact_held(frame, player, asked[i % ASKED]), CALLS / ASKED);
		time_calls(&by_id.tact, tact_id_held(frame, ids[i % ASKED]), CALLS / ASKED);
		time_calls(&row.baseline,
			   SDL_GameControllerGetButton(pad, (SDL_GameControllerButton)(i % ASKED)),
			   CALLS / ASKED);
	}
	by_id.baseline = row.baseline;
	row_print(&row);
	row_print(&by_id);
	SDL_Quit();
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
	struct tact_map *map = play_map(USUAL_ACTIONS - (ASKED - 1));

	rows_init(argv);
	require(tact);
	for (size_t i = 1; i < ASKED; i++)
		require(tact_map_define(map, asked[i], "KEY_F1") >= 0);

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

	if (row_wanted("query") || row_wanted("query_id"))
		measure_queries(tact, frame, player);
	if (row_wanted("encode") || row_wanted("decode"))
		measure_encoding(&command);
	tact_disconnect(tact);
	tact_map_destroy(map);
}
