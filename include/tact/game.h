/* SPDX-License-Identifier: MIT */
#ifndef TACT_GAME_H
#define TACT_GAME_H

/* A game's loop: the connection, its contexts, and reading frames and ticks. */

#include <tact/map.h>

#ifdef __cplusplus
extern "C" {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

/* ---- Connections ----------------------------------------------------------------------------- */

enum tact_connect_flags {
	TACT_NO_SEAT = 1 << 0, /* do not ask for the seat yet */
	TACT_CONTROL = 1 << 1 /* use the control socket: for launchers and virtual devices */
};

enum tact_status {
	TACT_STATUS_FOCUSED, /* this client has the seat */
	TACT_STATUS_NO_DAEMON,
	TACT_STATUS_CONNECTING,
	TACT_STATUS_NOT_REQUESTED,
	TACT_STATUS_SEAT_TAKEN,
	TACT_STATUS_SEAT_PINNED,
	TACT_STATUS_OTHER_VT,
	TACT_STATUS_LAPSED, /* it left input unread for longer than the seat's timeout */
	TACT_STATUS_EMERGENCY, /* someone pressed Ctrl+Alt+Backspace */
	TACT_STATUS_RESTORING /* a restarted daemon is waiting for the last holder to return */
};

/*
 * Makes a connection to the daemon at $TACT_SOCKET, else $XDG_RUNTIME_DIR/tact/seat0, else
 * /run/tact/seat0. The daemon need not be running: tact_update() connects and reconnects, and
 * restores everything that you have asked for.
 *
 * "flags" is a set of enum tact_connect_flags. Returns the connection, or NULL with errno set for a
 * bad argument or a lack of memory or descriptors.
 */
struct tact *tact_connect(const char *name, uint32_t flags);

/* Ends a connection, with its contexts, leases and virtual devices. NULL is allowed. */
void tact_disconnect(struct tact *tact);

/* Returns whether this client had the seat at the last update, and if not, why. */
enum tact_status tact_status(const struct tact *tact);

/*
 * Returns tact_status() as a sentence for the user. The string is valid until the next update or
 * wait.
 */
const char *tact_status_text(const struct tact *tact);

/*
 * Returns the message of this thread's last failed call, other than one on a map. The string is
 * valid until this thread's next failure.
 */
const char *tact_error(void);

/*
 * Removes the oldest waiting warning and returns it, or NULL if there is none. The string is valid
 * until you call this again.
 */
const char *tact_next_warning(struct tact *tact);

/*
 * Returns a frame with all the input since the last update. The frame is valid until the next
 * update. This never blocks, fails or allocates. While connected, its only system call is a check
 * every 50 ms that the daemon is alive.
 */
const struct tact_frame *tact_update(struct tact *tact);

/*
 * Sleeps until tact_update() has something new: input, a tick or a change of status. A timeout of
 * -1 waits for ever. Returns 1, or 0 on a timeout, or -EINTR if a signal arrived.
 */
int tact_wait(struct tact *tact, int timeout_ms);

/*
 * Returns a descriptor that becomes readable when tact_update() has something new, for your own
 * event loop. It stays the same across reconnections. Call tact_prepare_wait() before each sleep on
 * it. A local connection has none, and returns -1.
 */
int tact_fd(const struct tact *tact);

/*
 * Prepares tact_fd() for one sleep. Returns true if you may sleep, or false if there is something
 * new already and you should update instead.
 */
bool tact_prepare_wait(struct tact *tact);

/*
 * Blocks until the daemon has applied every request made so far. It does not change the current
 * frame: input that arrives meanwhile waits for the next update. Returns 0, or -ETIMEDOUT, or
 * -ENOTCONN if there is no daemon, or -ENOBUFS once many megabytes of input are waiting.
 */
int tact_sync(struct tact *tact, int timeout_ms);

/* ---- The seat -------------------------------------------------------------------------------- */

struct tact_seat_options {
	uint32_t vt; /* 0: the process's own virtual terminal, else the one in front */
	uint32_t timeout_ms; /* lose the seat if input stays unread this long; 0: never */
	uint32_t reserved[6];
};

/*
 * Asks for the seat. The newest request wins, and when that client lets go, the seat returns to the
 * one before. "options" may be NULL. Returns 0, or -EINVAL for a bad terminal number. tact_status()
 * says whether you have the seat.
 */
int tact_request_seat(struct tact *tact, const struct tact_seat_options *options);

/* Gives up the seat, or withdraws the request for it. */
void tact_release_seat(struct tact *tact);

enum tact_idle_flags {
	TACT_IDLE_SWALLOW = 1 << 0 /* the touch, key or notch that ends it does nothing else */
};

/*
 * Makes tact_idle() true once there has been no input for "after_ms". 0 stops watching. A key that
 * repeats counts as input for its first five seconds, after which it may be a stuck switch. A
 * drifting stick or a button that stays down does not count. An ordinary client is told only while
 * it has the seat, and a TACT_CONTROL client always. Returns 0, or -EINVAL for unknown flags.
 */
int tact_watch_idle(struct tact *tact, uint32_t after_ms, uint32_t flags);

/* Returns whether the time given to tact_watch_idle() has passed with no input. */
bool tact_idle(const struct tact_frame *frame);

/* ---- Contexts -------------------------------------------------------------------------------- */

enum tact_context_flags {
	TACT_CONTEXT_CONSUME = 1 << 0, /* hides its controls from contexts of lower priority */
	TACT_CONTEXT_HOST = 1 << 1, /* an editor's own; see tact_set_host_hold() */
	TACT_CONTEXT_SHARED = 1 << 2, /* also hears the devices that have no player */
	TACT_CONTEXT_MODAL = 1 << 3, /* hides its player's input from lower and equal plain ones */
	TACT_CONTEXT_OFF = 1 << 4 /* it starts switched off */
};

struct tact_context_options {
	uint32_t flags;
	uint32_t player; /* 1 to TACT_MAX_PLAYERS, or 0 to hear every device */
	int32_t priority; /* higher goes first */
	uint32_t reserved[5];
};

enum tact_context_state {
	TACT_CONTEXT_GONE, /* detached, or never attached */
	TACT_CONTEXT_PENDING,
	TACT_CONTEXT_LIVE,
	TACT_CONTEXT_REFUSED
};

/*
 * Makes a context with a copy of the map. It hears input from the next poll on. "options" may be
 * NULL. Returns the context, whose id is 0 only if memory ran out. A context that is refused reads
 * as inactive and must still be detached; see tact_context_state(). Any thread.
 */
tact_context tact_attach(struct tact *tact, const struct tact_map *map,
			 const struct tact_context_options *options);

/*
 * Replaces a context's map with a copy of this one, from the next poll on. Returns 0, or -ENOENT
 * for an unknown context, or -ENOSPC past a limit. If the new map is refused, the old one stays in
 * force. Any thread.
 */
int tact_remap(struct tact *tact, tact_context context, const struct tact_map *map);

/*
 * Switches a context off or on, from the next poll on. While it is off it hears nothing, and keeps
 * its ids. What it held is cancelled, and a key that is down when it comes back reads as held. It is
 * cheap to call with the same answer every frame. Returns 0, or -ENOENT for an unknown context. Any
 * thread.
 */
int tact_switch_context(struct tact *tact, tact_context context, bool on);

/* Ends a context. Whatever it holds reads as cancelled in its last frame. Any thread. */
void tact_detach(struct tact *tact, tact_context context);

/*
 * Returns a context's state as of the last update. For TACT_CONTEXT_REFUSED, tact_error() then has
 * the reason. Any thread.
 */
enum tact_context_state tact_context_state(struct tact *tact, tact_context context);

/* ---- Frames ---------------------------------------------------------------------------------- */

/*
 * These calls only read the frame, and none allocates. An undefined action or an unknown context
 * reads as inactive.
 */

struct tact_action_state {
	float value; /* the final value, or for a relative action the sum of its deltas */
	float down_fraction; /* the part of the frame or tick for which it was down, 0 to 1 */
	uint32_t presses;
	uint32_t releases;
	uint32_t cancels; /* releases that the player did not make: lost focus, an unplug */
	bool held;
	uint8_t reserved[3];
	uint32_t repeats; /* of an action with repeat_hz, in frames only */
	bool negative; /* the last press was in that direction, which a tap's value does not show */
	uint8_t more_reserved[3];
};

struct tact_pointer {
	float x, y; /* viewport pixels from the top left, accelerated and confined */
	int32_t dx, dy; /* raw counts, never confined */
	float wheel; /* notches, positive away from the user */
	float hwheel; /* notches, positive to the right */
	uint32_t reserved[2];
};

struct tact_contact {
	uint32_t id; /* the same from touch down to lift */
	uint32_t device;
	float x, y;
	uint32_t flags; /* enum tact_record_flags: game code should skip a contact with any */
	uint32_t reserved;
};

struct tact_frame_info {
	uint64_t time_us; /* when the update ran */
	uint64_t interval_us; /* since the update before */
	uint64_t poll; /* the number of the last poll folded in so far */
	uint32_t polls; /* how many were folded into this frame */
	uint32_t dropped; /* records lost during a long stall; action state is never lost */
	bool focused;
	bool overflowed; /* the kernel lost events; state matches the device again */
	bool devices_changed;
	bool played_back; /* it comes from tact_play_recording() */
	uint8_t reserved[28];
};

/* Returns whether the action is down at the end of the frame. */
bool tact_held(const struct tact_frame *frame, tact_context context, const char *action);

/* Returns whether the action went down during the frame. */
bool tact_pressed(const struct tact_frame *frame, tact_context context, const char *action);

/* Returns whether the action came up during the frame, also if it was cancelled. */
bool tact_released(const struct tact_frame *frame, tact_context context, const char *action);

/*
 * Returns whether the action came up without the player letting go, as when focus is lost or a
 * device is unplugged.
 */
bool tact_cancelled(const struct tact_frame *frame, tact_context context, const char *action);

/*
 * Returns the action's value at the end of the frame, from -1 to 1. For a relative action it
 * returns the sum of the frame's deltas.
 */
float tact_axis(const struct tact_frame *frame, tact_context context, const char *action);

/* Returns all of an action's state, with the number of its presses, releases and cancels. */
struct tact_action_state tact_action(const struct tact_frame *frame, tact_context context,
				     const char *action);

struct tact_vector {
	float x, y;
};

/*
 * Returns the values of two actions as one direction, shortened to length 1 if it is longer. If either
 * is relative, such as a mouse's motion, both are returned as they are.
 */
struct tact_vector tact_vector(const struct tact_frame *frame, tact_context context,
			       const char *x_action, const char *y_action);

/*
 * Returns for how long the action was down during the frame. A press or release that the daemon has
 * not yet published can make this wrong by up to one poll period. Commands on the daemon clock are
 * exact.
 */
uint64_t tact_down_us(const struct tact_frame *frame, tact_context context, const char *action);

/* Returns "step" multiplied by the fraction of the frame for which the action was down. */
float tact_scale_step(const struct tact_frame *frame, tact_context context, const char *action,
		      float step);

/* Returns how many times an action with repeat_hz repeated during the frame. A repeat is no press. */
uint32_t tact_repeats(const struct tact_frame *frame, tact_context context, const char *action);

/* Returns how far an action's hold_ms has run, from 0 to 1. It is 1 while the action is down. */
float tact_hold_progress(const struct tact_frame *frame, tact_context context, const char *action);

/* One press, release, cancel or repeat of an action. */
struct tact_edge {
	const char *action; /* valid for as long as the frame is */
	uint64_t time_us; /* the kernel's; after a chord window, that of the real press */
	uint32_t phase; /* enum tact_phase */
	uint32_t device;
	float value; /* of the action, just after the edge */
	uint32_t position; /* tact_next_edge()'s own */
	uint32_t reserved[4];
};

/*
 * Walks the frame's edges of one action, or of all if "action" is NULL, in the order in which they
 * counted. Start with a zeroed edge. Frames have edges while TACT_CAPTURE_EDGES is captured. Returns
 * true with the next one in "edge", or false after the last.
 */
bool tact_next_edge(const struct tact_frame *frame, tact_context context, const char *action,
		    struct tact_edge *edge);

/*
 * Returns the position of a context's pointer, and its motion and scrolling during the frame. Each
 * player has a pointer, which that player's devices move, and so do devices with no player. A
 * context for everyone, or one with id 0, reads a pointer that every device moves.
 */
struct tact_pointer tact_pointer(const struct tact_frame *frame, tact_context context);

/*
 * Returns one of the fingers that are down at the end of the frame, or NULL past the last. It is
 * valid for as long as the frame.
 */
const struct tact_contact *tact_contact(const struct tact_frame *frame, size_t index);

struct tact_finger {
	uint32_t id; /* the same from touch down to lift */
	uint32_t device;
	uint32_t player;
	float x, y; /* 0 to 1 from the touchpad's top left */
	uint32_t reserved[3];
};

/*
 * Returns one of the fingers on the touchpads of the pads that a context hears, oldest first, or
 * NULL past the last. A context with id 0 stands for the game as a whole. The finger is valid for
 * as long as the frame.
 */
const struct tact_finger *tact_touchpad_finger(const struct tact_frame *frame, tact_context context,
					       size_t index);

/* Returns the frame's times, whether this client has the seat, and whether anything was lost. */
struct tact_frame_info tact_frame_info(const struct tact_frame *frame);

/*
 * Returns a copy of the frame that outlives updates and the connection, or NULL if memory runs out.
 * Free it with tact_frame_release().
 */
struct tact_frame *tact_frame_retain(const struct tact_frame *frame);

/* Frees a frame from tact_frame_retain(). NULL is allowed. */
void tact_frame_release(struct tact_frame *frame);

/* ---- Queries by id --------------------------------------------------------------------------- */

/*
 * An id stands for one action of one context. These queries skip the lookup of a name, and pass only
 * pointers and integers, which any language calls cheaply. An id of 0 or of an ended context reads
 * as inactive.
 */

/*
 * Returns the id of a context's action, which is below 2^48, or 0 for an undefined action or an
 * unknown context. The id is good at once, in every frame of this connection, and after
 * tact_remap(). Any thread.
 */
uint64_t tact_action_id(struct tact *tact, tact_context context, const char *action);

/* Returns whether the action is down at the end of the frame, as tact_held() does. */
bool tact_id_held(const struct tact_frame *frame, uint64_t id);

/* Returns whether the action went down during the frame, as tact_pressed() does. */
bool tact_id_pressed(const struct tact_frame *frame, uint64_t id);

/* Returns whether the action came up during the frame, as tact_released() does. */
bool tact_id_released(const struct tact_frame *frame, uint64_t id);

/* Returns whether the action came up without the player letting go, as tact_cancelled() does. */
bool tact_id_cancelled(const struct tact_frame *frame, uint64_t id);

/* Returns the action's value, or the sum of its deltas, as tact_axis() does. */
float tact_id_axis(const struct tact_frame *frame, uint64_t id);

/* Puts all of the action's state in "state", as tact_action() gives it. */
void tact_id_action(const struct tact_frame *frame, uint64_t id, struct tact_action_state *state);

/* ---- Ticks and commands ---------------------------------------------------------------------- */

enum tact_command_flags {
	TACT_COMMAND_FOLDED = 1 << 0, /* it holds the input of a whole backlog of ticks */
	TACT_COMMAND_REPEATED = 1 << 1, /* made up by a queue for a tick that did not arrive */
	TACT_COMMAND_PREDICTED = 1 << 2 /* a guess from an earlier command */
};

struct tact_slot {
	float value;
	uint32_t presses;
	uint32_t releases;
	uint32_t cancels;
	uint16_t down; /* the down fraction, in 65535ths */
	uint8_t held;
	uint8_t press_time; /* see tact_command_press_time(); 0 if it is not known */
};

/*
 * A command is a plain value that you can copy, keep or send. Reading one needs a map but no
 * connection. That may have gained actions since. A zeroed command has nothing held, and neither has
 * one that is read with an unrelated map, which also gets a warning.
 */
struct tact_command {
	uint64_t tick; /* skips ahead after a folded backlog */
	uint32_t sequence; /* one more with each command */
	uint32_t fingerprint; /* of the map that gives the slots their names */
	uint32_t flags;
	float view[4]; /* a quaternion: x, y, z, w */
	struct tact_pointer pointer;
	struct tact_slot slots[TACT_SLOTS];
	/*
	 * A slot with a value, but with no hold, press, release or cancel, could be a mouse's delta or
	 * a stick's level. The sender sets bit n of one of these for such a slot n.
	 */
	uint32_t delta_slots, level_slots;
	uint32_t negative_taps; /* bit n: slot n is not held, and its last press was negative */
	uint32_t reserved[12];
};

/*
 * Starts the daemon clock at numerator/denominator ticks a second. Each tick holds the input that
 * happened during it, however late you read it. A change of rate keeps the ticks that are waiting
 * and the fraction of the current one, so you can adjust the rate every frame. A numerator of 0
 * stops the clock. Returns 0, or -EINVAL unless the rate is from 1 to 1000 and both terms are at
 * most a million.
 */
int tact_set_tick_rate(struct tact *tact, uint32_t numerator, uint32_t denominator);

/*
 * Moves to the next tick of the daemon clock. Returns true once for each tick that had ended by the
 * last update, and then false.
 */
bool tact_next_tick(struct tact *tact);

/* Returns how far the daemon clock is into the next tick, from 0 to 1, for interpolation. */
float tact_tick_fraction(const struct tact *tact);

/* Returns the time at which the current tick began, on either clock, or 0 before the first. */
uint64_t tact_tick_start_us(const struct tact *tact);

/*
 * Sets how far the game may fall behind the daemon clock. A longer backlog becomes one tick flagged
 * TACT_COMMAND_FOLDED, with all of its input. The limit is 250 ms until set.
 */
void tact_set_backlog_limit(struct tact *tact, uint32_t limit_ms);

/*
 * Starts a tick on the game's own clock, for a game that sets no tick rate. Its commands have the
 * values of the last update, and every press, release and delta since the tick before.
 */
void tact_begin_tick(struct tact *tact);

/*
 * Pauses or resumes ticks. The daemon clock stops during a pause, and no press made during it
 * reaches a later tick. Frames go on.
 */
void tact_set_paused(struct tact *tact, bool paused);

/*
 * Sets the camera's orientation that a context's commands carry from now on. It is the identity
 * until set. Returns 0, or -ENOENT for an unknown context, or -EINVAL for a value that is not
 * finite.
 */
int tact_set_view(struct tact *tact, tact_context context, const float quaternion[4]);

/*
 * Returns a context's command for the current tick. For an unknown context, nothing in it is held.
 */
struct tact_command tact_command(struct tact *tact, tact_context context);

/* Returns whether the action is down at the end of the command's tick. */
bool tact_command_held(const struct tact_command *command, const struct tact_map *map,
		       const char *action);

/* Returns whether the action went down during the command's tick. */
bool tact_command_pressed(const struct tact_command *command, const struct tact_map *map,
			  const char *action);

/* Returns whether the action came up during the command's tick, also if it was cancelled. */
bool tact_command_released(const struct tact_command *command, const struct tact_map *map,
			   const char *action);

/* Returns whether the action came up during the command's tick without the player letting go. */
bool tact_command_cancelled(const struct tact_command *command, const struct tact_map *map,
			    const char *action);

/*
 * Returns the action's value at the end of the command's tick. For a relative action it returns the
 * sum of the tick's deltas.
 */
float tact_command_axis(const struct tact_command *command, const struct tact_map *map,
			const char *action);

/* Returns the values of two actions in a command as one direction, as tact_vector() does. */
struct tact_vector tact_command_vector(const struct tact_command *command,
				       const struct tact_map *map, const char *x_action,
				       const char *y_action);

/*
 * Returns all of an action's state in a command, with the number of its presses, releases and
 * cancels.
 */
struct tact_action_state tact_command_action(const struct tact_command *command,
					     const struct tact_map *map, const char *action);

/*
 * Returns when in its tick the action was first pressed, from 0 at the start to 1 at the end, in
 * steps of 1/254. Returns -1 if it was not pressed, or if the sender's map has no press times.
 */
float tact_command_press_time(const struct tact_command *command, const struct tact_map *map,
			      const char *action);

/* In C++ a call of the same name hides each of these types, so they have second names. */
typedef enum tact_status tact_status_t;
typedef enum tact_context_state tact_context_state_t;
typedef struct tact_vector tact_vector_t;
typedef struct tact_pointer tact_pointer_t;
typedef struct tact_contact tact_contact_t;
typedef struct tact_frame_info tact_frame_info_t;
typedef struct tact_command tact_command_t;

#ifdef __cplusplus
#pragma GCC diagnostic pop
}
#endif

#endif
