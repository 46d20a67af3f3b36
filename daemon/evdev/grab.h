/* Keeps input from the console while a client has the seat, and shows the lock LEDs meanwhile. */
#pragma once

#include "common/list.h"
#include "daemon/base/problems.h"
#include "daemon/base/worker.h"
#include "daemon/evdev/node.h"
#include "daemon/evdev/stream.h"

/*
 * The system calls behind a grab. Each takes the node's lock, which an upload of rumble can hold for
 * 30 s, and letting go waits for every processor. So they run on the node's worker.
 */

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
	bool leave_on; /* for the next daemon, with the console's LEDs in case none comes */
	uint16_t key_to_release;
	uint16_t hotkey; /* to type with Ctrl and Alt, with the grab lifted for that moment */
	bool show_leds;
	uint32_t leds;
	bool let_go;
	uint16_t repeat_stopper; /* a key to tap first, since any release ends a repeat */
	struct control_set stuck_modifiers; /* to release for the console after letting go */

	/* The outcome. */
	int error; /* why the grab was refused, as an errno */
	uint64_t end_us;
};

/* The grabs of all nodes. */
struct grabs {
	struct problems *problems;
	struct list list; /* of struct grab */
	struct loop_timer timer;
	bool wanted;
	bool at_once; /* letting go does not wait for keys to come up */
	bool unsettled; /* some grab waits for a key, or for another program's grab to end */
	size_t leaving; /* how many removed nodes have yet to be let go */
};

enum grab_state { GRAB_OFF, GRAB_WAITING, GRAB_ON, GRAB_LETTING_GO, GRAB_REFUSED };

/* The grab of one node. All zeros until it is added. */
struct grab {
	struct list link;
	struct grabs *grabs;
	struct stream *stream;
	struct worker *worker;
	enum grab_state state;
	uint64_t deadline_us; /* of a wait for keys to come up */
	uint64_t refused_at_event; /* the node's count of key events when the grab was refused */
	struct control_set stuck_modifiers; /* the console saw these go down but not come up */
	uint32_t leds; /* bits for Num, Caps and Scroll Lock */
	uint16_t key_to_release, hotkey; /* for the next task */

	/* Tasks bring the node to that state, one at a time. */
	bool is_on; /* as of the last one that is done */
	uint32_t shown_leds;
	bool may_meet_own_grab; /* the task began while a removed node was still grabbed */
	uint64_t task_start_us;
	struct grab_task task, last_task;
	struct kernel_grab kernel;
};

/* Zero or a negative errno. Finishing accepts all zeros. */
int grabs_init(struct grabs *grabs, struct loop *loop, struct problems *problems);
void grabs_finish(struct grabs *grabs);

/* Grabs or lets go of each node, as far as held keys allow. */
void grabs_set(struct grabs *grabs, bool wanted, bool at_once);

/* Call it after reading input, since a key that came up may end a wait. */
void grabs_follow_input(struct grabs *grabs);

void grabs_add(struct grabs *grabs, struct grab *grab, struct stream *stream,
	       struct worker *worker);

/*
 * Lets go without waiting for keys, unless the grab is left to the next daemon. The struct must stay
 * until the worker has done its jobs.
 */
void grab_remove(struct grab *grab, bool leave_on);

static inline bool grab_is_on(const struct grab *grab)
{
	return grab->is_on;
}

/* The LEDs show while the node is grabbed. */
void grab_set_leds(struct grab *grab, uint32_t leds);

/* Makes the kernel take a key for released, so that it stops repeating it. */
void grab_release_key(struct grab *grab, uint16_t key);

/* Types Ctrl+Alt and a key for the console, with the grab lifted for that moment. */
void grab_type_hotkey(struct grab *grab, uint16_t key);
