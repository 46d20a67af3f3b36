/* Commands with more than 32 actions. */
#include <errno.h>
#include <stdio.h>

#include "tests/support/rig.h"

static struct tact_wide_command command, other;
static unsigned char bytes[TACT_WIDE_MAX_BYTES];

static const char *name_of(int slot)
{
	static char name[16];

	snprintf(name, sizeof(name), "Skill%d", slot);
	return name;
}

/* Every slot but the first and the last three is on KEY_A. */
static void define_all(void)
{
	tact_map_set_wide(rig.map, true);
	for (int slot = 1; slot < TACT_WIDE_SLOTS - 3; slot++)
		tact_map_define(rig.map, name_of(slot), "KEY_A");
	define_json("Run", "'PAD_LEFT_X', 'dead_zone': 0");
	define("Look", "REL_X");
	define("Jump", "KEY_SPACE");
}

static void tick(void)
{
	update();
	tact_begin_tick(rig.game);
	tact_wide_get(rig.game, rig.player, &command);
}

static struct tact_action_state read_other(const char *name)
{
	return tact_wide_action(&other, rig.map, name);
}

static size_t send_to_other(void)
{
	int size = tact_wide_encode(&command, bytes, sizeof(bytes));

	assert_int_equal(tact_wide_decode(&other, bytes, (size_t)size), 0);
	assert_memory_equal(&other, &command, sizeof(command));
	return (size_t)size;
}

BOTH_TESTS(all_256_actions_reach_a_server_whole)
{
	tact_map_set_press_times(rig.map, true);
	define_all();
	assert_null(tact_next_warning(rig.game));
	tap(KEY_A);
	press(KEY_A);
	set(TACT_PAD_LEFT_X, 0.25F);
	set(TACT_REL + REL_X, 7);
	tick();
	send_to_other();
	for (int slot = 1; slot < TACT_WIDE_SLOTS - 3; slot++)
		assert_string_equal(edges_of(read_other(name_of(slot))), "held +2 -1");
	assert_near(read_other("Run").value, 0.25);
	assert_near(read_other("Look").value, 7);
	assert_true(tact_wide_press_time(&other, rig.map, "Skill200") >= 0);
	assert_true(tact_wide_press_time(&other, rig.map, "Jump") == -1);
	assert_commanded("Skill31", "held +2 -1");
	assert_commanded("Skill32", "");

	define("Extra", "KEY_X");
	assert_contains(tact_next_warning(rig.game), "\"Extra\" is past the 256 slots");
}

BOTH_TESTS(only_a_wide_map_has_its_later_slots_in_its_fingerprint)
{
	define_all();

	struct tact_map *longer = tact_map_create();

	for (int slot = 1; slot < TACT_SLOTS; slot++)
		tact_map_define(longer, name_of(slot), "");

	uint32_t narrow = tact_map_fingerprint(longer);

	tact_map_define(longer, "More", "");
	assert_int_equal(tact_map_fingerprint(longer), narrow);
	tact_map_set_wide(longer, true);
	assert_int_not_equal(tact_map_fingerprint(longer), narrow);
	tact_map_destroy(longer);

	press(KEY_SPACE);
	tick();
	tact_map_set_wide(rig.map, false);
	assert_int_equal(tact_map_fingerprint(rig.map), narrow);
	tact_remap(rig.game, rig.player, rig.map);
	tick();
	assert_int_equal(command.parts[7].slots[31].held, 0);
}

BOTH_TESTS(idle_later_parts_encode_as_a_released_command)
{
	unsigned char plain[TACT_COMMAND_MAX_BYTES];

	define_all();
	press(BTN_LEFT);
	tick();

	size_t size = send_to_other();

	assert_int_equal(tact_command_encode(command.parts, plain, sizeof(plain)), size);
	assert_memory_equal(plain, bytes, size);
	assert_int_equal(bytes[0], 1);
}

BOTH_TESTS(sample_of_version_3_opens_and_its_damaged_copies_do_not)
{
	static const char sample[] = "\x03\x00\x00\x01\x02\x03\x04\x05\x02"
				     "\x82\x01\x68\x05\x40\x01\xdf\x00\x00\x00\x80\x3e";

	assert_int_equal(tact_wide_decode(&command, sample, sizeof(sample) - 1), 0);
	assert_true(command.parts[0].tick == 5 && command.parts[7].slots[31].value == 0.25F);
	assert_true(command.parts[1].slots[8].held && command.parts[1].slots[8].press_time == 64);
	assert_int_equal(send_to_other(), sizeof(sample) - 1);
	assert_memory_equal(bytes, sample, sizeof(sample) - 1);
	for (size_t size = 0; size < sizeof(sample) - 1; size++)
		assert_int_equal(tact_wide_decode(&other, sample, size), -EBADMSG);
	assert_int_equal(tact_wide_decode(&other, sample, sizeof(sample)), -EBADMSG);
	assert_memory_equal(&other, &command, sizeof(command));
}

BOTH_TESTS(largest_wide_command_fits_its_buffer)
{
	memset(&command, 0, sizeof(command));
	for (size_t slot = 0; slot < TACT_WIDE_SLOTS; slot++)
		command.parts[slot / TACT_SLOTS].slots[slot % TACT_SLOTS] =
			(struct tact_slot){ 0.3F, UINT32_MAX, UINT32_MAX, UINT32_MAX, 9, 1, 9 };
	assert_in_range(send_to_other(), 6000, TACT_WIDE_MAX_BYTES - 100);
}

BOTH_TESTS(queue_repeats_and_keeps_the_later_slots_of_a_late_command)
{
	define_all();

	struct tact_queue *queue = tact_queue_create(rig.map, 0);

	set(TACT_PAD_LEFT_X, 0.25F);
	set(TACT_REL + REL_X, 7);
	tick();
	assert_int_equal(tact_queue_push_wide(queue, &command), 1);
	tact_queue_pop_wide(queue, &other);
	assert_true(tact_wide_equal(&other, &command));
	tact_queue_pop_wide(queue, &other);
	assert_true(read_other("Run").value == 0.25F && read_other("Look").value == 0);
	tap(KEY_SPACE);
	tick();
	tact_queue_push_wide(queue, &command);
	tact_queue_pop_wide(queue, &other);
	assert_string_equal(edges_of(read_other("Jump")), "+1 -1");
	command.parts[0].tick = 5000;
	assert_int_equal(tact_queue_resync_wide(queue, &command), 1);
	tact_queue_pop_wide(queue, &other);
	assert_true(tact_wide_equal(&other, &command));
	tact_queue_destroy(queue);
}

BOTH_TESTS(later_slot_can_be_set_predicted_and_prove_a_prediction_wrong)
{
	struct tact_action_state twice = { .presses = 2, .releases = 2 };
	uint64_t wrong;

	define_all();

	struct tact_history *history = tact_history_create(rig.map, 0);

	command = (struct tact_wide_command){ { tact_command_make(rig.map, 0) } };
	assert_int_equal(tact_command_set_axis(command.parts, rig.map, "Jump", 1), -ERANGE);
	assert_int_equal(tact_wide_set_axis(&command, rig.map, "Jump", 1), 0);
	tact_history_add_wide(history, &command);
	assert_int_equal(tact_history_get_wide(history, 1, &other), 0);
	assert_string_equal(edges_of(read_other("Jump")), "held");
	tact_wide_predict(&command, rig.map, &command);
	assert_true(tact_wide_equal(&command, &other));
	assert_int_equal(tact_wide_set_action(&command, rig.map, "Skill100", &twice), 0);
	tact_history_add_wide(history, &command);
	assert_true(tact_history_rollback(history, &wrong) && wrong == 1);
	tact_history_destroy(history);
}
