/* SPDX-License-Identifier: MIT */
#ifndef TACT_NETWORK_H
#define TACT_NETWORK_H

/* A game's network code: sending commands, queueing them on a server, and rollback. */

#include <tact/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Commands on a network ------------------------------------------------------------------- */

#define TACT_COMMAND_MAX_BYTES 1024

/*
 * Writes a command as bytes for a network. A buffer of TACT_COMMAND_MAX_BYTES is always enough.
 * Returns the number of bytes, or -ENOSPC for a small buffer, or -EINVAL for a value that is not
 * finite.
 */
int tact_command_encode(const struct tact_command *command, void *buffer, size_t size);

/*
 * Reads one command from exactly "size" bytes. Returns 0, or -EPROTONOSUPPORT for a newer encoding,
 * or -EBADMSG for any other fault. On failure the command is untouched.
 */
int tact_command_decode(struct tact_command *command, const void *buffer, size_t size);

#define TACT_PACKET_MAX_COMMANDS 64

/*
 * Writes several commands as one packet, each as its differences from the one before. A client sends
 * its last few, so that a lost packet loses none. Twice TACT_COMMAND_MAX_BYTES for each command
 * is always enough. Returns the number of bytes, or -ENOSPC for a small buffer, or -EINVAL for a bad
 * count or a value that is not finite.
 */
int tact_packet_encode(const struct tact_command *commands, size_t count, void *buffer,
		       size_t size);

/*
 * Reads a packet of exactly "size" bytes. Returns the number of commands, or -ENOSPC if that is more
 * than "capacity", or an error of tact_command_decode(). On failure the commands are untouched.
 */
int tact_packet_decode(struct tact_command *commands, size_t capacity, const void *buffer,
		       size_t size);

/*
 * Makes a server's queue for one player. It hands out one command for each tick, starting at
 * "first_tick", in whatever order and however often they arrive. After a pause, a hitch or a stall
 * it returns to its depth by itself; see tact_queue_set_depth(). Returns the queue, or NULL if
 * memory runs out.
 */
struct tact_queue *tact_queue_create(const struct tact_map *map, uint64_t first_tick);

/* Frees a queue. NULL is allowed. */
void tact_queue_destroy(struct tact_queue *queue);

#define TACT_QUEUE_WINDOW 256 /* ticks, ahead of the next one and behind it */
#define TACT_QUEUE_SILENCE 60 /* pops with no command, after which all that is held is cancelled */

/*
 * Adds a command that has arrived. Returns 1, or 0 for a duplicate, or -ERANGE for a tick outside
 * TACT_QUEUE_WINDOW, or -EINVAL for a command from another map.
 */
int tact_queue_push(struct tact_queue *queue, const struct tact_command *command);

/*
 * Adds a command and makes its tick the next one. Call it when tact_queue_push() gives -ERANGE. The
 * presses, releases and deltas of waiting commands are added to it. Returns 1, or -EINVAL for a
 * command from another map. It returns 0 and changes nothing unless the command is newer than all
 * so far, so a stray old copy is harmless.
 */
int tact_queue_resync(struct tact_queue *queue, const struct tact_command *command);

/*
 * Returns whether the next tick's command has arrived, for a server that prefers to wait for it. A
 * command flagged TACT_COMMAND_FOLDED also counts for the ticks that its sender skipped.
 */
bool tact_queue_ready(const struct tact_queue *queue);

/*
 * Returns the next tick's command. If that is missing, it returns one flagged
 * TACT_COMMAND_REPEATED, with the held values of the newest and no presses, releases or deltas.
 * Should the missing command arrive later, those are added to the next one popped. Whatever is lost
 * or late, presses and releases alternate and agree with what is held, and none counts twice.
 */
struct tact_command tact_queue_pop(struct tact_queue *queue);

/*
 * Returns how many ticks the queue reaches ahead, up to its newest command. At 1, only the next
 * tick's command is waiting. At 0 none is, and below that the server is ahead of the client.
 */
int tact_queue_depth(const struct tact_queue *queue);

/*
 * Sets the depth that the queue keeps for a server that pops once a tick. If it stays too deep, it
 * merges commands into one flagged TACT_COMMAND_FOLDED. If commands keep arriving too late, it
 * repeats ticks until it has filled up. No press, release or delta is lost either way.
 *
 * Until this is called, the depth is the number of commands that were waiting at the first pop, up
 * to 16. 0 turns all this off, for a lockstep game in which every peer must run the same commands
 * on the same ticks. Returns 0, or -ERANGE past half of TACT_QUEUE_WINDOW.
 */
int tact_queue_set_depth(struct tact_queue *queue, uint32_t ticks);

/* ---- Bots, predictions and rollback ---------------------------------------------------------- */

/* Returns a command of this map for a tick, with nothing held. */
struct tact_command tact_command_make(const struct tact_map *map, uint64_t tick);

/*
 * Moves an action to a value, as if its player had done so at the start of the tick. That counts a
 * press or a release if the action goes down or comes up, so 1 and then 0 make a tap. For a relative
 * action it sets the delta. Returns 0, or -ENOENT for an undefined action, -ERANGE for one past the
 * slots, or -EINVAL for a command from another map or a value that is not finite.
 */
int tact_command_set_axis(struct tact_command *command, const struct tact_map *map,
			  const char *action, float value);

/*
 * Replaces all of an action's state in a command, exactly as given. Returns 0, or a negative errno
 * as tact_command_set_axis() does.
 */
int tact_command_set_action(struct tact_command *command, const struct tact_map *map,
			    const char *action, const struct tact_action_state *state);

/*
 * Returns whether two commands have the same input, bit for bit: the same fingerprint, slots, view
 * and pointer. Their ticks, sequence numbers and flags do not count.
 */
bool tact_command_equal(const struct tact_command *a, const struct tact_command *b);

/*
 * Returns the command for the tick after "last" if its player changes nothing: the same holds,
 * levels, view and pointer position, with no edges or deltas. It is flagged TACT_COMMAND_PREDICTED.
 */
struct tact_command tact_command_predict(const struct tact_command *last,
					 const struct tact_map *map);

#define TACT_HISTORY_WINDOW 128 /* ticks that can be predicted, and as many that can be run again */

/*
 * Makes a history of one player's commands from "first_tick" on. It predicts those that have not
 * arrived, and notices when a prediction was wrong. Returns the history, or NULL if memory runs out.
 */
struct tact_history *tact_history_create(const struct tact_map *map, uint64_t first_tick);

/* Frees a history. NULL is allowed. */
void tact_history_destroy(struct tact_history *history);

/*
 * Adds a real command, in any order. Returns 1, or 0 for a duplicate or a tick before the first, or
 * -EINVAL for a command from another map. It returns -ERANGE for a tick that is TACT_HISTORY_WINDOW
 * or more past one that is still missing, unread or to be rolled back.
 */
int tact_history_add(struct tact_history *history, const struct tact_command *command);

/*
 * Puts a tick's command in "command". Returns 1 if it is the real one, or 0 if it is predicted from
 * the newest real one before it, or -ERANGE for a tick outside TACT_HISTORY_WINDOW.
 */
int tact_history_get(struct tact_history *history, uint64_t tick, struct tact_command *command);

/*
 * Returns whether a command that was added since the last call differs from the prediction that
 * tact_history_get() gave for it. If so, "tick" is the earliest such tick: restore the state from
 * before it, and run it and all later ticks again.
 */
bool tact_history_rollback(struct tact_history *history, uint64_t *tick);

/*
 * Returns the first tick whose command has not arrived. Earlier ticks are final, so acknowledge them
 * to the sender.
 */
uint64_t tact_history_first_missing(const struct tact_history *history);

/* ---- Wide commands --------------------------------------------------------------------------- */

#define TACT_WIDE_PARTS 8
#define TACT_WIDE_MAX_BYTES 8192

/*
 * The command of a map with more than TACT_SLOTS actions; see tact_map_set_wide(). parts[0] is an
 * ordinary command, with the tick, the view, the pointer and the first slots. The other parts have
 * only slots, so slot n is parts[n / TACT_SLOTS].slots[n % TACT_SLOTS]. To make one, zero it and set
 * parts[0] to the result of tact_command_make().
 */
struct tact_wide_command {
	struct tact_command parts[TACT_WIDE_PARTS];
};

/* Puts a context's command for the current tick in "command", as tact_command() gives it. */
void tact_wide_get(struct tact *tact, tact_context context, struct tact_wide_command *command);

/* Returns all of an action's state in a wide command, as tact_command_action() does. */
struct tact_action_state tact_wide_action(const struct tact_wide_command *command,
					  const struct tact_map *map, const char *action);

/* Returns two actions as a vector, as tact_command_vector() does. */
struct tact_vector tact_wide_vector(const struct tact_wide_command *command,
				    const struct tact_map *map, const char *x_action,
				    const char *y_action);

/* Returns when in its tick the action was first pressed, as tact_command_press_time() does. */
float tact_wide_press_time(const struct tact_wide_command *command, const struct tact_map *map,
			   const char *action);

/* Moves an action to a value, as tact_command_set_axis() does. Returns 0 or a negative errno. */
int tact_wide_set_axis(struct tact_wide_command *command, const struct tact_map *map,
		       const char *action, float value);

/* Replaces an action's state, as tact_command_set_action() does. Returns 0 or a negative errno. */
int tact_wide_set_action(struct tact_wide_command *command, const struct tact_map *map,
			 const char *action, const struct tact_action_state *state);

/* Returns whether two wide commands have the same input, as tact_command_equal() does. */
bool tact_wide_equal(const struct tact_wide_command *a, const struct tact_wide_command *b);

/* Puts what tact_command_predict() would give in "next", which may be the same command as "last". */
void tact_wide_predict(const struct tact_wide_command *last, const struct tact_map *map,
		       struct tact_wide_command *next);

/*
 * Writes a wide command as tact_command_encode() does, and as the same bytes if only its first part
 * has input. TACT_WIDE_MAX_BYTES is always enough. Returns the number of bytes or a negative errno.
 */
int tact_wide_encode(const struct tact_wide_command *command, void *buffer, size_t size);

/* Reads a wide or an ordinary command as tact_command_decode() does. Returns 0 or a negative errno. */
int tact_wide_decode(struct tact_wide_command *command, const void *buffer, size_t size);

/* Writes a packet of wide commands. Returns what tact_packet_encode() does. */
int tact_packet_encode_wide(const struct tact_wide_command *commands, size_t count, void *buffer,
			    size_t size);

/* Reads a packet of wide or ordinary commands. Returns what tact_packet_decode() does. */
int tact_packet_decode_wide(struct tact_wide_command *commands, size_t capacity, const void *buffer,
			    size_t size);

/* Adds a wide command to a queue. Returns what tact_queue_push() does. */
int tact_queue_push_wide(struct tact_queue *queue, const struct tact_wide_command *command);

/* Adds a wide command and makes its tick the next one. Returns what tact_queue_resync() does. */
int tact_queue_resync_wide(struct tact_queue *queue, const struct tact_wide_command *command);

/* Puts the next tick's wide command in "command", as tact_queue_pop() gives it. */
void tact_queue_pop_wide(struct tact_queue *queue, struct tact_wide_command *command);

/* Adds a wide command to a history. Returns what tact_history_add() does. */
int tact_history_add_wide(struct tact_history *history, const struct tact_wide_command *command);

/* Puts a tick's wide command in "command". Returns what tact_history_get() does. */
int tact_history_get_wide(struct tact_history *history, uint64_t tick,
			  struct tact_wide_command *command);

#ifdef __cplusplus
}
#endif

#endif
