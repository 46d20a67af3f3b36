/* A client that asks for everything and reads everything, for the targets that feed an engine. */
#pragma once

#include "tests/fuzz/fuzz.h"
#include "tests/support/internals.h"

static inline struct tact *start_game(struct internal_options options)
{
	options.on_grid = true;

	struct tact *game = internal_create(options);
	struct tact_map *map = tact_map_create();

	tact_map_define(map, "Jump", "KEY_SPACE, PAD_SOUTH, PAD_LEFT_X, WHEEL_UP, KEY_1+KEY_2");
	tact_map_define(map, "Look", "REL_X");
	tact_map_set_stretch(map, true);
	tact_attach(game, map, NULL);
	tact_map_set_options(map, "Jump", &(struct tact_action_options){ .hold_ms = 2, .taps = 2 });
	tact_attach(game, map, &(struct tact_context_options){ TACT_CONTEXT_HOST, 1, 1 });
	tact_map_destroy(map);
	tact_capture(game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT | TACT_CAPTURE_EDGES |
				   TACT_CAPTURE_SCANS);
	tact_set_tick_rate(game, 60, 1);
	tact_request_seat(game, NULL);
	return game;
}

static inline void read_frame(struct tact *game)
{
	struct tact_frame *frame = tact_frame_retain(tact_update(game));
	struct tact_field field = { .text = (uint32_t[4]){ 0 }, .capacity = 4 };
	const tact_context context = { 1 };
	char text[TACT_BINDING_SIZE];
	size_t length;
	const uint32_t *typed = tact_text(frame, context, &length);

	tact_to_utf8(typed, length, text, sizeof(text));
	tact_action(frame, context, "Jump");
	tact_pointer(frame, context);
	tact_context_last_used(frame, context);
	tact_hold_progress(frame, context, "Jump");
	tact_touchpad_finger(frame, context, 0);
	tact_typed(frame, context, KEY_A);
	tact_edit(frame, (tact_lease){ 1 }, &field);
	tact_heard(frame, (tact_lease){ 1 }, text);
	tact_label(game, "KEY_A", text, sizeof(text));
	for (struct tact_edge edge = { 0 }; tact_next_edge(frame, context, NULL, &edge);)
		require(strlen(edge.action) <= TACT_MAX_NAME);
	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));)
		tact_scan_text(frame, record, text, sizeof(text));
	tact_frame_release(frame);
	require(strlen(tact_status_text(game)) < 512);
	for (size_t i = 0; tact_device(game, i); i++)
		require(strlen(tact_device(game, i)->name) < 128);
}

static inline void read_everything(struct tact *game)
{
	read_frame(game);
	for (int ticks = 0; tact_next_tick(game); ticks++)
		require(ticks < 20);
	while (tact_next_warning(game))
		continue;
}
