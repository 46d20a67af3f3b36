/* What single calls of the shared library cost, with no daemon. */
#include <SDL.h>
#include <tact-local.h>

#include "tests/bench/play.h"
#include "tests/bench/ranges.h"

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

static struct tact_map *make_map(void)
{
	struct tact_map *map = play_map(USUAL_ACTIONS - (ASKED - 1));

	for (size_t i = 1; i < ASKED; i++)
		require(tact_map_define(map, asked[i], "KEY_F1") >= 0);
	return map;
}

static SDL_GameController *pad;

/* Its first button is down. SDL answers from the same table as for a real pad. */
static void open_sdl_pad(void)
{
	SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
	require(SDL_Init(SDL_INIT_GAMECONTROLLER) == 0);

	pad = SDL_GameControllerOpen(
		SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0));

	require(pad);
	SDL_JoystickSetVirtualButton(SDL_GameControllerGetJoystick(pad), 0, SDL_PRESSED);
	SDL_GameControllerUpdate();
}

static void time_sdl(struct samples *samples)
{
	time_calls(samples, SDL_GameControllerGetButton(pad, (SDL_GameControllerButton)(i % ASKED)),
		   CALLS / ASKED);
}

static void measure_queries(struct tact *tact, const struct tact_frame *frame, tact_context player,
			    const struct tact_command *command, const struct tact_map *map)
{
	static struct row
		row = { "query", "ns", PEER, 0.75,
			.note = "Eight of 32 actions by name, and SDL's first eight buttons." },
		by_id = { "query_id", "ns", PEER, 0.25 },
		in_command = { "query_command", "ns", PEER, .note = "The same in a command." },
		keys = { "query_keys", "ns", "SDL_GetKeyboardState's array",
			 .note = "As query. The array has no names, edges or players." };
	static struct samples empty;
	const volatile Uint8 *array = SDL_GetKeyboardState(NULL);
	uint64_t ids[ASKED];

	for (size_t i = 0; i < ASKED; i++)
		ids[i] = tact_action_id(tact, player, asked[i]);
	for (int round = 0; round < ROUNDS; round++) {
		time_calls(&row.tact, tact_held(frame, player, asked[i % ASKED]), CALLS / ASKED);
		time_calls(&by_id.tact, tact_id_held(frame, ids[i % ASKED]), CALLS / ASKED);
		time_calls(&in_command.tact, tact_command_held(command, map, asked[i % ASKED]),
			   CALLS / ASKED);
		time_sdl(&row.baseline);
		time_calls(&keys.baseline, array[SDL_SCANCODE_A + i % ASKED], 0);
		time_calls(&empty, !tact_version(), 0);
	}
	by_id.baseline = in_command.baseline = row.baseline;
	keys.tact = row.tact;
	snprintf(by_id.note, sizeof(by_id.note),
		 "The same actions by id. A call of the library that does nothing takes %.2f ns.",
		 samples_percentile(&empty, 50));
	row_print(&row);
	row_print(&keys);
	row_print(&by_id);
	row_print(&in_command);
}

#define PLAYERS 4
#define LARGE_ASKED 80

/* Names of 6 to 30 bytes. One in eight is bound to the space bar. */
static struct tact_map *make_large_map(char (*names)[40], unsigned count)
{
	static const char *const groups[] = { "Use", "Vehicle/Gear", "Menu/Tab", "Camera/Bookmark",
					      "Inventory/QuickSlot/Select" };
	struct tact_map *map = tact_map_create();

	tact_map_set_wide(map, true);
	for (unsigned i = 0; i < count; i++) {
		snprintf(names[i], sizeof(*names), "%s/%02u", groups[i % LENGTH(groups)], i);
		require(tact_map_define(map, names[i], i % ASKED ? "KEY_F1" : "KEY_SPACE") >= 0);
	}
	return map;
}

static void measure_large_queries(void)
{
	static struct row
		by_name = { "query_large", "ns", PEER,
			    .note = "80 of 320 actions with longer names, for each of 4 players." },
		by_id = { "query_id_large", "ns", PEER, .note = "The same by id." },
		in_command = { "query_command_large", "ns", PEER,
			       .note = "The same in their wide commands." };
	static char names[10 * USUAL_ACTIONS][40];
	static struct tact_wide_command commands[PLAYERS];
	static uint64_t ids[PLAYERS * LARGE_ASKED];
	struct tact_map *map = make_large_map(names, LENGTH(names));
	struct tact *tact = tact_local_create(NULL);
	tact_context players[PLAYERS];

	for (size_t i = 0; i < PLAYERS; i++)
		players[i] = tact_attach(tact, map, NULL);
	tact_virtual_control(tact, tact_virtual_add(tact, TACT_DEVICE_KEYBOARD, NULL), KEY_SPACE,
			     1);

	const struct tact_frame *frame = tact_update(tact);

	tact_begin_tick(tact);
	for (size_t i = 0; i < PLAYERS; i++)
		tact_wide_get(tact, players[i], &commands[i]);
	for (size_t i = 0; i < LENGTH(ids); i++)
		ids[i] = tact_action_id(tact, players[i / LARGE_ASKED], names[i % LARGE_ASKED]);
	for (int round = 0; round < ROUNDS; round++) {
		time_calls(&by_name.tact,
			   tact_held(frame, players[i / LARGE_ASKED % PLAYERS],
				     names[i % LARGE_ASKED]),
			   CALLS / ASKED);
		time_calls(&by_id.tact, tact_id_held(frame, ids[i % LENGTH(ids)]), CALLS / ASKED);
		time_calls(&in_command.tact,
			   tact_wide_action(&commands[i / LARGE_ASKED % PLAYERS], map,
					    names[i % LARGE_ASKED])
				   .held,
			   CALLS / ASKED);
		time_sdl(&by_name.baseline);
	}
	by_id.baseline = in_command.baseline = by_name.baseline;
	row_print(&by_name);
	row_print(&by_id);
	row_print(&in_command);
	tact_disconnect(tact);
	tact_map_destroy(map);
}

static unsigned count_motions(const struct tact_frame *frame)
{
	unsigned count = 0;

	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));)
		count += record->type == TACT_RECORD_POINTER;
	return count;
}

/* Its ranges are all that <tact.hpp> puts between a game and the library in a frame. */
static void measure_cpp(struct row *row, unsigned count)
{
	struct tact *tact = tact_local_create(NULL);
	int mouse = tact_virtual_add(tact, TACT_DEVICE_MOUSE, NULL);

	tact_capture(tact, TACT_CAPTURE_EVENTS);
	tact_update(tact);
	for (unsigned i = 0; i < count; i++) {
		tact_virtual_motion(tact, mouse, i % 2 ? 1 : -1, 1);
		tact_local_advance(tact, 1000);
	}

	const struct tact_frame *frame = tact_update(tact);

	for (int round = 0; round < ROUNDS; round++) {
		time_some(&row->tact, 1000, count_motions_in_cpp(frame), 1000 * count);
		time_some(&row->baseline, 1000, count_motions(frame), 1000 * count);
	}
	row_print(row);
	tact_disconnect(tact);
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
	struct tact_map *map = make_map();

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

	open_sdl_pad();
	measure_queries(tact, frame, player, &command, map);
	measure_large_queries();
	SDL_Quit();
	measure_cpp(&(struct row){ "cpp_records", "ns", "the loop in C",
				   .note = "A range of 16 records." },
		    16);
	measure_cpp(&(struct row){ "cpp_records_large", "ns", "the loop in C", .note = "Of 160." },
		    160);
	measure_encoding(&command);
	measure_packets(&command);
	tact_disconnect(tact);
	tact_map_destroy(map);
}
