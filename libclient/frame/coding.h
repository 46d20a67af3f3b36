/*
 * A frame as a game's recording stores it. Each field is coded by itself, so the structs may change
 * while the format stays. Actions go by name.
 */
#pragma once

#include "libclient/base/coder.h"
#include "libclient/frame/frame.h"

/* In this order. A recording leaves out a section that is the same as in the frame before. */
enum frame_section {
	FRAME_TIMES,
	FRAME_STATUS,
	FRAME_POINTERS,
	FRAME_CONTEXTS,
	FRAME_RECORDS,
	FRAME_PLAYERS,
	FRAME_SECTION_COUNT
};

struct frame_coder {
	struct coder *coder;
	struct tact_frame *frame;

	/* For reading: what to add to a recorded id, to get the one that the game has now. */
	uint32_t context_shift;
	uint64_t lease_shift;

	/* For reading: the table of one of the game's contexts, or NULL. */
	struct action_table *(*find_table)(void *data, uint32_t context);
	void *data;

	/* Reading sets this when it meets input for an action that the game's context lacks. */
	bool *has_strays;
};

/* Reading replaces that part of the frame, which must have come from frame_init(). */
void frame_code_section(const struct frame_coder *coding, enum frame_section section);

/* Frees the contexts that reading has given a frame. */
void frame_free_read_contexts(struct tact_frame *frame);
