/* A game that records its own input, and plays that back. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/file.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#define FRAMES 60
#define SAMPLE SOURCE_DIR "/tests/samples/game-recording-1"

/* A small game, which writes down all that it reads. */
struct game {
	struct tact *input;
	struct tact_map *map;
	tact_context player;
	tact_lease editing;
	uint32_t name[16];
	struct tact_field field;
	FILE *log;
	char *text;
	size_t size;
};

static void start_game(struct game *game, struct tact *input, const char *jump)
{
	*game = (struct game){ input, tact_map_create() };
	game->field = (struct tact_field){ game->name, LENGTH(game->name) };
	game->log = open_memstream(&game->text, &game->size);
	tact_map_define(game->map, "Jump", jump);
	tact_map_define(game->map, "Look", "REL_X*0.1");
	tact_map_define(game->map, "Walk", "PAD_LEFT_X");
	tact_map_define(game->map, "Chat", "KEY_T");
	game->player = tact_attach(input, game->map, NULL);
	tact_capture(input, TACT_CAPTURE_EVENTS | TACT_CAPTURE_EDGES);
	tact_set_tick_rate(input, 200, 1);
}

static void run_frame(struct game *game, const struct tact_frame *frame)
{
	struct tact_pointer pointer = tact_pointer(frame, game->player);
	char name[64];

	fprintf(game->log, "frame %llu: %s %a %a %d",
		(unsigned long long)tact_frame_info(frame).time_us,
		edges_of(tact_action(frame, game->player, "Jump")),
		(double)tact_axis(frame, game->player, "Look"), (double)pointer.x, pointer.dx);
	for (struct tact_edge edge = { 0 }; tact_next_edge(frame, game->player, NULL, &edge);)
		fprintf(game->log, " %s@%llu", edge.action, (unsigned long long)edge.time_us);
	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));)
		fprintf(game->log, " %u/%u/%u", record->type, record->control, record->codepoint);
	if (tact_pressed(frame, game->player, "Chat"))
		game->editing = tact_begin_editing(game->input, 1);
	if (tact_edit(frame, game->editing, &game->field) & TACT_EDIT_ENTER)
		tact_release(game->input, game->editing);
	tact_to_utf8(game->name, game->field.length, name, sizeof(name));
	fprintf(game->log, " name=%s\n", name);
	while (tact_next_tick(game->input)) {
		struct tact_command command = tact_command(game->input, game->player);
		uint8_t bytes[TACT_COMMAND_MAX_BYTES];
		int size = tact_command_encode(&command, bytes, sizeof(bytes));

		fprintf(game->log, "tick %a ", (double)tact_tick_fraction(game->input));
		for (int i = 0; i < size; i++)
			fprintf(game->log, "%02x", bytes[i]);
		fputc('\n', game->log);
	}
}

/* Returns the log, to free(). */
static char *end_game(struct game *game)
{
	fclose(game->log);
	tact_map_destroy(game->map);
	return game->text;
}

static char *record(const char *path)
{
	static const uint32_t keys[] = { KEY_SPACE, KEY_T, KEY_H, KEY_I, KEY_ENTER, KEY_SPACE };
	struct game game;

	start_game(&game, rig.game, "KEY_SPACE");
	assert_int_equal(tact_start_recording(rig.game, path), 0);
	for (unsigned i = 0; i < FRAMES; i++) {
		if (i % 10 == 0)
			tap(keys[i / 10]);
		tact_virtual_motion(rig.game, rig.mouse, (float)(i % 7), 1);
		set(TACT_PAD_LEFT_X, (float)i / FRAMES);
		if (tact_local_advance(rig.game, 1000 + 700 * (i % 13)) < 0)
			tact_wait(rig.game, 1);
		run_frame(&game, update());
	}
	assert_int_equal(tact_stop_recording(rig.game), 0);
	return end_game(&game);
}

/* On a connection of its own, with no device and with other bindings. */
static char *play(const char *path, uint32_t flags)
{
	struct tact *input = tact_local_create(NULL);
	struct game game;

	start_game(&game, input, "KEY_J");
	assert_int_equal(tact_play_recording(input, path, flags), 0);
	for (const struct tact_frame *frame;
	     tact_frame_info(frame = tact_update(input)).played_back;)
		run_frame(&game, frame);
	assert_null(tact_next_warning(input));
	tact_disconnect(input);
	return end_game(&game);
}

BOTH_TESTS(playback_gives_the_same_frames_text_and_commands)
{
	char *live = record(scratch_path("bug")), *played = play(scratch_path("bug"), 0);

	assert_contains(live, "name=hi\n");
	assert_contains(live, ": +1 -1 ");
	assert_contains(live, "tick ");
	assert_string_equal(played, live);
	free(live);
	free(played);
}

LOCAL_TEST(version_1_sample_plays_as_it_was_recorded)
{
	char *played = play(SAMPLE ".bin", 0);

	assert_string_equal(played, read_text(SAMPLE ".log"));
	free(played);
}

LOCAL_TEST(live_input_is_unseen_during_playback_and_returns_after_it)
{
	define("Jump", "KEY_SPACE");
	tact_start_recording(rig.game, scratch_path("idle"));
	update();
	tact_stop_recording(rig.game);
	assert_int_equal(tact_play_recording(rig.game, scratch_path("idle"), 0), 0);
	assert_int_equal(tact_start_recording(rig.game, scratch_path("other")), -EBUSY);
	assert_contains(tact_error(), "tact_stop_recording(), and then update once");
	tap(KEY_SPACE);
	assert_true(tact_frame_info(update()).played_back);
	assert_action("Jump", "");
	assert_false(tact_frame_info(update()).played_back);
	tap(KEY_SPACE);
	update();
	tact_begin_tick(rig.game);
	assert_action("Jump", "+1 -1");
	assert_commanded("Jump", "+1 -1");
}

static void step(void)
{
	update();
	tact_begin_tick(rig.game);
}

static void assert_both(const char *name, const char *edges)
{
	assert_action(name, edges);
	assert_commanded(name, edges);
}

BOTH_TESTS(presses_that_a_playback_leaves_open_are_cancelled_when_live_input_returns)
{
	struct tact_edge edge = { 0 };
	unsigned cancels = 0;

	define("Played", "KEY_P");
	define("Before", "KEY_B");
	define("During", "KEY_D");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_EDGES);
	step();
	tact_start_recording(rig.game, scratch_path("held"));
	press(KEY_P);
	step();
	step();
	tact_stop_recording(rig.game);
	release(KEY_P);
	press(KEY_B);
	step();

	assert_int_equal(tact_play_recording(rig.game, scratch_path("held"), 0), 0);
	release(KEY_B);
	step();
	assert_both("Played", "held +1");
	assert_both("Before", "");
	press(KEY_D);
	step();
	assert_both("Played", "held");

	step();
	assert_false(tact_frame_info(rig.frame).played_back);
	assert_both("Played", "-1 !1");
	assert_both("Before", "-1 !1");
	assert_both("During", "held");
	assert_true(tact_next_edge(rig.frame, rig.player, "Played", &edge));
	assert_int_equal(edge.phase, TACT_PHASE_CANCEL);
	for (const struct tact_record *record = NULL;
	     (record = tact_next_record(rig.frame, record));)
		cancels += record->phase == TACT_PHASE_CANCEL;
	assert_int_equal(cancels, 2);

	release(KEY_D);
	step();
	assert_both("Played", "");
	assert_both("During", "");
	assert_null(tact_next_record(rig.frame, NULL));
	assert_false(tact_next_edge(rig.frame, rig.player, NULL, &(struct tact_edge){ 0 }));
	tap(KEY_D);
	step();
	assert_both("During", "+1 -1");
	edge = (struct tact_edge){ 0 };
	for (int i = 0; i < 2; i++)
		assert_true(tact_next_edge(rig.frame, rig.player, "During", &edge));
}

LOCAL_TEST(frame_in_which_a_menu_opened_plays_back_with_each_contexts_share)
{
	tact_context menu =
		attach_one(rig.game, "Accept", "KEY_ENTER",
			   (struct tact_context_options){ TACT_CONTEXT_MODAL | TACT_CONTEXT_OFF });

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	update();
	tact_start_recording(rig.game, scratch_path("menu"));
	tap(KEY_A);
	tact_virtual_motion(rig.game, rig.mouse, 3, 0);
	tact_switch_context(rig.game, menu, true);
	settle();
	tap(KEY_B);
	update();
	tact_stop_recording(rig.game);
	assert_int_equal(tact_play_recording(rig.game, scratch_path("menu"), 0), 0);
	assert_true(tact_frame_info(update()).played_back);
	assert_string_equal(text_of(rig.player), "a");
	assert_string_equal(text_of(menu), "b");
	assert_true(tact_typed(rig.frame, rig.player, KEY_A));
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 3);
	assert_int_equal(tact_pointer(rig.frame, menu).dx, 0);
}

LOCAL_TEST(playback_into_other_contexts_gets_a_warning)
{
	assert_int_equal(tact_play_recording(rig.game, SAMPLE ".bin", 0), 0);
	while (tact_frame_info(update()).played_back)
		continue;
	assert_contains(tact_next_warning(rig.game), "attach the same contexts");
	assert_null(tact_next_warning(rig.game));
}

LOCAL_TEST(recording_is_a_new_file_that_only_its_owner_can_read)
{
	const char *path = scratch_write("old", "readable by all");
	struct stat old, new;

	assert_int_equal(chmod(path, 0666), 0);
	assert_int_equal(stat(path, &old), 0);
	assert_int_equal(tact_start_recording(rig.game, path), 0);
	assert_int_equal(stat(path, &new), 0);
	assert_int_equal(new.st_mode & 0777, 0600);
	assert_int_not_equal(new.st_ino, old.st_ino);
	tact_stop_recording(rig.game);
	assert_int_equal(tact_start_recording(rig.game, scratch_path("none/bug")), -ENOENT);
	assert_contains(tact_error(), "none/bug: No such file");
}

static void assert_refused(const char *bytes, size_t size, int error, const char *cause)
{
	assert_int_equal(tact_play_recording(rig.game, scratch_write_bytes("bad", bytes, size), 0),
			 error);
	assert_contains(tact_error(), cause);
}

LOCAL_TEST(cut_or_damaged_recording_is_refused_before_it_plays)
{
	char *bytes, *live = record(scratch_path("bug"));
	size_t size;

	assert_int_equal(file_read(scratch_path("bug"), 1 << 20, &bytes, &size), 0);
	assert_refused(bytes, size / 2, -ENODATA, "is cut short after");

	char *played = play(scratch_path("bad"), TACT_PLAY_CUT);

	assert_in_range(strlen(played), strlen(live) / 4, strlen(live) - 1);
	assert_memory_equal(played, live, strlen(played));
	for (size_t i = 0; i < size; i += 37) {
		bytes[i] ^= 4;
		assert_true(tact_play_recording(rig.game, scratch_write_bytes("bad", bytes, size),
						0) < 0);
		bytes[i] ^= 4;
	}
	bytes[size - 1] ^= 1;
	assert_refused(bytes, size, -EBADMSG, "is damaged at byte");
	assert_refused("", 0, -EBADMSG, "is not a game's recording");
	assert_refused("{}", 2, -EBADMSG, "tactctl replay");
	assert_refused("tact-game-recording 2\n", 22, -EPROTONOSUPPORT, "upgrade tact");
	free(played);
	free(live);
	free(bytes);
}
