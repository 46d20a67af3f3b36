/* Encoded commands: what decodes survives a round trip and a queue; what does not is untouched. */
#include <math.h>

#include "tests/fuzz/fuzz.h"

static void assert_same(const struct tact_command *a, const struct tact_command *b)
{
	require(memcmp((const char *)a, (const char *)b, sizeof(*a)) == 0);
}

static void try_wide(const uint8_t *data, size_t size)
{
	static struct tact_wide_command command, again;
	uint8_t bytes[TACT_WIDE_MAX_BYTES];

	if (tact_wide_decode(&command, data, size) < 0)
		return;

	int length = tact_wide_encode(&command, bytes, sizeof(bytes));

	require(length > 0 && tact_wide_decode(&again, bytes, (size_t)length) >= 0);
	require(tact_wide_equal(&command, &again));
}

static void try_packet(const uint8_t *data, size_t size)
{
	static struct tact_command commands[TACT_PACKET_MAX_COMMANDS],
		again[TACT_PACKET_MAX_COMMANDS];
	static uint8_t bytes[2 * TACT_COMMAND_MAX_BYTES * TACT_PACKET_MAX_COMMANDS];
	int count = tact_packet_decode(commands, TACT_PACKET_MAX_COMMANDS, data, size);

	if (count < 0)
		return;

	int length = tact_packet_encode(commands, (size_t)count, bytes, sizeof(bytes));

	require(length > 0 &&
		tact_packet_decode(again, (size_t)count, bytes, (size_t)length) == count);
	for (int i = 0; i < count; i++)
		require(tact_command_equal(&commands[i], &again[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct tact_command untouched = { .tick = 7 };
	struct tact_command command = untouched, again;
	uint8_t bytes[TACT_COMMAND_MAX_BYTES];

	try_wide(data, size);
	try_packet(data, size);
	if (tact_command_decode(&command, data, size) < 0) {
		assert_same(&command, &untouched);
		return 0;
	}

	int length = tact_command_encode(&command, bytes, sizeof(bytes));

	require(length > 0 && tact_command_decode(&again, bytes, (size_t)length) >= 0);
	assert_same(&command, &again);

	struct tact_map *map = tact_map_create();

	tact_map_define(map, "Look", "REL_X");

	struct tact_queue *queue = tact_queue_create(map, command.tick);

	command.fingerprint = tact_map_fingerprint(map);
	tact_queue_pop(queue);
	tact_queue_push(queue, &command);
	command.tick++;
	tact_queue_push(queue, &command);
	again = tact_queue_pop(queue);
	require(isfinite(tact_command_axis(&again, map, "Look")));
	tact_queue_destroy(queue);
	tact_map_destroy(map);
	return 0;
}
