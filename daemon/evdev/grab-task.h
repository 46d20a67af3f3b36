/*
 * The system calls behind a grab. Each takes the node's lock, which an upload of rumble can hold for
 * 30 s, and letting go waits for every processor. So they run on the node's worker.
 */
#pragma once

#include "daemon/base/worker.h"
#include "daemon/evdev/node.h"

/* What the tasks of one node have done to it. Only they touch it. */
struct kernel_grab {
	const struct node *node;
	bool is_on;
	uint32_t console_leds;
};

/* Its steps are taken in the order of the fields. Zero leaves a step out. */
struct grab_task {
	struct job job;
	struct kernel_grab *kernel;

	bool take;
	uint16_t key_to_release;
	uint16_t hotkey; /* to type with Ctrl and Alt, with the grab lifted for that moment */
	bool show_leds;
	uint32_t leds;
	bool let_go;
	uint16_t
		repeat_stopper; /* a key to tap before letting go, since any release ends a repeat */
	struct control_set stuck_modifiers; /* to release for the console after letting go */

	/* The outcome. */
	int error; /* why the grab was refused, as an errno */
	uint64_t end_us;
};

void grab_task_run(struct job *job);

/* The keys whose presses the task writes, and which the node's reader will see. */
struct control_set grab_task_presses(const struct grab_task *task);
