/* SPDX-License-Identifier: MIT */
#ifndef TACT_H
#define TACT_H

/*
 * tact: input for Linux games and kiosks that have no window system.
 *
 * Code that runs once a frame reads the frame. Code that runs on a fixed step reads the command.
 *
 * - A control is a physical key, button or axis, such as KEY_SPACE, BTN_LEFT or PAD_SOUTH.
 * - A map holds named actions and the controls bound to them. It is plain data.
 * - A context is a copy of a map, attached to a connection for one player, with its own state.
 * - A poll is one sample that the daemon, tactd, publishes.
 * - A frame is all the input since the last tact_update().
 * - A command is one context's input for one tick of the simulation.
 * - A record is one event, in order: a key, a character, a touch or a new device.
 * - The seat is the input focus. Only the client that has it receives input.
 * - A lease is anything that lasts until tact_release(), such as a text field's keyboard focus.
 *
 * A game's loop looks like this:
 *
 *	struct tact_map *map = tact_map_create();
 *	tact_map_define(map, "Jump", "KEY_SPACE, PAD_SOUTH");
 *	tact_map_define(map, "Quit", "KEY_ESC");
 *
 *	struct tact *input = tact_connect("my-game", 0);
 *	tact_context player = tact_attach(input, map, NULL);
 *	tact_set_tick_rate(input, 60, 1);
 *
 *	for (;;) {
 *		const struct tact_frame *frame = tact_update(input);
 *
 *		if (tact_pressed(frame, player, "Quit"))
 *			break;
 *		while (tact_next_tick(input)) {
 *			struct tact_command command = tact_command(input, player);
 *			step(tact_command_pressed(&command, map, "Jump"));
 *		}
 *		draw();
 *	}
 *
 * Errors. A function that returns int gives zero or more on success. On failure it gives a negative
 * errno and changes nothing. One that allocates may give -ENOMEM. The message is in tact_error(),
 * or in tact_map_error() for a call on a map. The library never aborts, prints, installs a signal
 * handler, starts a thread or calls you back.
 *
 * Threads. One thread at a time may use a connection, but other threads may meanwhile call the
 * functions marked "Any thread". Many threads at once can read frames, commands and const maps.
 *
 * Structs. Zero a struct before you fill it in, because later versions may use its reserved fields.
 * Times are microseconds on CLOCK_MONOTONIC, unless the name says "ms". Strings are UTF-8.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

/* ---- Handles and limits ---------------------------------------------------------------------- */

struct tact;
struct tact_frame;
struct tact_history;
struct tact_map;
struct tact_queue;
struct tact_rebinding;

/* A connection never reuses the id of a context or a lease, so it is safe to use a stale one. */
typedef struct {
	uint32_t id;
} tact_context;

typedef struct {
	uint64_t id;
} tact_lease;

/* A call that would pass one of these limits fails, with a message that names the limit. */
#define TACT_MAX_NAME 255 /* bytes in the name of an action or a client */
#define TACT_MAX_ACTIONS 1024 /* in a map */
#define TACT_MAX_BINDINGS 4096 /* in a map */
#define TACT_MAX_CHORD 7 /* controls in a binding */
#define TACT_MAX_TAPS 8 /* presses in a multi-tap */
#define TACT_MAX_CONTEXTS 64 /* on a connection */
#define TACT_MAX_CAPTURES 256 /* on a connection */
#define TACT_MAX_BLOCKERS 256 /* on a connection */
#define TACT_MAX_RESERVED 64 /* chords on a connection */
#define TACT_MAX_FIRINGS 256 /* of reserved chords, with their details, in a frame */
#define TACT_MAX_RECORDS 4096 /* always kept for a client that does not update */
#define TACT_MAX_PLAYERS 16
#define TACT_MAX_DEVICES 256
#define TACT_MAX_CONTACTS 64
#define TACT_MAX_AXIS_STEPS 32767
#define TACT_MAX_FINGERS 32 /* on the touchpads of all pads */
#define TACT_MAX_SCAN 8192 /* bytes in one scan of a barcode */
#define TACT_MAX_FORCES 8 /* playing at once on a device */
#define TACT_SLOTS 32 /* actions in a command */
#define TACT_WIDE_SLOTS 256 /* actions in a wide command */

/* Returns the library's version as a static string, such as "0.1.0". */
const char *tact_version(void);

/* ---- Controls ------------------------------------------------------------------------------ */

/*
 * A control's number is its KEY_* or BTN_* code from <linux/input-event-codes.h>, or one of
 * these. Keys are physical positions, whatever the layout prints on them. Sticks read -1 to 1,
 * positive right and down; triggers read 0 to 1.
 *
 * A pen has the kernel's names. BTN_TOOL_PEN is down while its tip is near the surface, and
 * BTN_TOOL_RUBBER while its eraser is. ABS_PRESSURE reads 0 to 1. ABS_TILT_X and ABS_TILT_Y read
 * -1 to 1 for 90 degrees each way, positive to the right and towards the user.
 */
enum tact_control {
	TACT_REL = 0x400, /* plus a REL_* code */
	TACT_SW = 0x420, /* plus an SW_* code: a switch, which binds like a key */
	TACT_ABS = 0x440, /* plus an ABS_* code */

	TACT_WHEEL_UP = 0x480, /* one tap a notch */
	TACT_WHEEL_DOWN,
	TACT_WHEEL_LEFT,
	TACT_WHEEL_RIGHT,

	TACT_PAD_SOUTH = 0x4a0,
	TACT_PAD_EAST,
	TACT_PAD_WEST,
	TACT_PAD_NORTH,
	TACT_PAD_BACK,
	TACT_PAD_GUIDE,
	TACT_PAD_START,
	TACT_PAD_LEFT_STICK,
	TACT_PAD_RIGHT_STICK,
	TACT_PAD_LEFT_SHOULDER,
	TACT_PAD_RIGHT_SHOULDER,
	TACT_PAD_DPAD_UP,
	TACT_PAD_DPAD_DOWN,
	TACT_PAD_DPAD_LEFT,
	TACT_PAD_DPAD_RIGHT,
	TACT_PAD_MISC,
	TACT_PAD_PADDLE1,
	TACT_PAD_PADDLE2,
	TACT_PAD_PADDLE3,
	TACT_PAD_PADDLE4,
	TACT_PAD_TOUCHPAD,

	TACT_PAD_LEFT_X = 0x4e0,
	TACT_PAD_LEFT_Y,
	TACT_PAD_RIGHT_X,
	TACT_PAD_RIGHT_Y,
	TACT_PAD_LEFT_TRIGGER,
	TACT_PAD_RIGHT_TRIGGER,

	/* Relative controls in degrees, with the drift of a resting pad removed. */
	TACT_PAD_GYRO_PITCH = 0x4f0, /* positive as the pad's far edge rises */
	TACT_PAD_GYRO_YAW, /* positive as it turns to the left */
	TACT_PAD_GYRO_ROLL /* positive as its right side rises */
};

/* Returns the control with this name, in any letter case, or 0 if there is none. */
uint32_t tact_control_from_name(const char *name);

/* Returns a control's name as a static string, such as "KEY_SPACE", or NULL if it has none. */
const char *tact_control_name(uint32_t control);

/* ---- Maps ---------------------------------------------------------------------------------- */

/*
 * A binding is a string: an optional sign, controls joined by "+", and an optional "*scale".
 * "KEY_D", "-KEY_A", "KEY_LEFTCTRL+KEY_S" and "REL_X*0.1" are bindings. So are a part of an axis,
 * "PAD_LEFT_Y.NEG", one model's control, "ABS_X@046d:c266", and a rate, "PAD_RIGHT_X*180/s".
 *
 * An action's value is the sum of its bindings, clamped to -1..1. The action is down when its value
 * reaches 0.5 or -0.5. An action bound to REL_* controls or to rates is relative: it sums their
 * deltas, and can have a key or a stick only as a rate. Actions take command slots in the order in
 * which they are defined.
 */

/* The action in slot 0 of every map. It starts bound to BTN_LEFT. See tact_set_blockers(). */
#define TACT_UI_CLICK "UI/Click"

enum tact_action_flags {
	TACT_ACTION_AXIAL = 1 << 0, /* the dead zone applies to each axis, not to the whole stick */
	TACT_ACTION_DEAD_ZONE = 1 << 1 /* use dead_zone below, not the device's own */
};

/* None of these affects a REL_* control. */
struct tact_action_options {
	uint32_t flags;
	uint32_t hold_ms; /* goes down only after this long; 60000 at most */
	uint32_t taps; /* goes down only on this many presses... */
	uint32_t tap_window_ms; /* ...within this time; 0 means 300, and 60000 is the most */
	float dead_zone; /* 0 to 0.95 */
	uint32_t reserved[3];
};

/* Returns a new map that holds only TACT_UI_CLICK, or NULL if memory runs out. */
struct tact_map *tact_map_create(void);

/* Returns an independent copy of a map, or NULL if memory runs out. */
struct tact_map *tact_map_copy(const struct tact_map *map);

/* Frees a map. Contexts made from it keep working. NULL is allowed. */
void tact_map_destroy(struct tact_map *map);

/*
 * Returns the message of the last call that failed on this map. The string is valid until the map
 * next changes.
 */
const char *tact_map_error(const struct tact_map *map);

/* Removes every action but TACT_UI_CLICK, so that the map is like a new one. */
void tact_map_reset(struct tact_map *map);

/*
 * Defines an action from a list of bindings, such as "KEY_D, -KEY_A". If the action exists, its
 * bindings are replaced, and it keeps its slot and its options. Returns 0, or -EINVAL for a bad
 * name or binding, or -ENAMETOOLONG or -E2BIG past a limit.
 */
int tact_map_define(struct tact_map *map, const char *action, const char *bindings);

/*
 * Adds one binding to an action, and defines the action if it is new. Returns 0, or -EINVAL for a
 * bad name or binding, or -ENAMETOOLONG or -E2BIG past a limit.
 */
int tact_map_add_binding(struct tact_map *map, const char *action, const char *binding);

/*
 * Replaces the binding at an index, or removes it if "binding" is NULL. An index one past the last
 * adds a binding. Returns 0, or -ENOENT for an undefined action, -ERANGE for a bad index, or
 * -EINVAL for a bad binding.
 */
int tact_map_set_binding(struct tact_map *map, const char *action, size_t index,
			 const char *binding);

/*
 * Removes all of an action's bindings. The action stays defined. Returns 0, or -ENOENT for an
 * undefined action.
 */
int tact_map_clear_bindings(struct tact_map *map, const char *action);

/*
 * Sets an action's hold time, multi-tap and dead zone. NULL restores the default of every option,
 * also of those set by key. Returns 0, or -ENOENT for an undefined action, -ERANGE for a value past
 * its limit, or -EINVAL for unknown flags.
 */
int tact_map_set_options(struct tact_map *map, const char *action,
			 const struct tact_action_options *options);

/* Returns an action's options, or all zeros for an undefined action. */
struct tact_action_options tact_map_options(const struct tact_map *map, const char *action);

/* What an action reads while bindings of both signs are held. */
enum tact_opposed {
	TACT_OPPOSED_SUM, /* they add up, as they do unless the option is set */
	TACT_OPPOSED_NEUTRAL,
	TACT_OPPOSED_LAST,
	TACT_OPPOSED_FIRST,
	TACT_OPPOSED_POSITIVE,
	TACT_OPPOSED_NEGATIVE
};

/*
 * Sets one option of an action by its key in bindings files, such as "hold_ms". A switch takes 0 or
 * 1, and "opposed" an enum tact_opposed. Returns 0, or -ENOENT for an undefined action, -ERANGE, or
 * -EINVAL for an unknown key or for options that cannot go together.
 */
int tact_map_set_option(struct tact_map *map, const char *action, const char *key, double value);

/*
 * Puts one option back to its default. Returns 0, or -ENOENT for an undefined action, or
 * -EINVAL for an unknown key.
 */
int tact_map_clear_option(struct tact_map *map, const char *action, const char *key);

/*
 * Returns the value of one option, or its default if it is not set. Returns NaN for an undefined
 * action, an unknown key, or a default that depends on the device, as that of "dead_zone" does.
 */
double tact_map_option(const struct tact_map *map, const char *action, const char *key);

/*
 * Turns the stretching of taps on or off. A tap that begins and ends within one frame or tick
 * normally reads as pressed and released, but never as held. A stretched tap reads as pressed and
 * held, and then as released in the next frame or tick.
 */
void tact_map_set_stretch(struct tact_map *map, bool stretch);

/* Returns whether the map stretches taps. */
bool tact_map_stretch(const struct tact_map *map);

/*
 * Makes the map's commands say when in their tick each action was first pressed. It costs a byte a
 * press, and tact 0.1 cannot decode a command that has one.
 */
void tact_map_set_press_times(struct tact_map *map, bool on);

/* Returns whether the map's commands have press times. */
bool tact_map_press_times(const struct tact_map *map);

/*
 * Rounds the values in the map's commands to multiples of 1/steps, so that a stick's jitter does not
 * spoil predictions. A value changes only once the stick is three quarters of a step away from it.
 * Deltas and frames are not rounded, and 0 steps turns rounding off. Returns 0, or -ERANGE past
 * TACT_MAX_AXIS_STEPS.
 */
int tact_map_set_axis_steps(struct tact_map *map, uint32_t steps);

/* Returns the number of steps to which the map's commands are rounded, or 0. */
uint32_t tact_map_axis_steps(const struct tact_map *map);

/*
 * Leaves the pointer out of the map's commands, where it then reads as zeros, so that a nudged mouse
 * does not spoil predictions. Actions that are bound to the mouse still work.
 */
void tact_map_set_omit_pointer(struct tact_map *map, bool omit);

/* Returns whether the map's commands leave the pointer out. */
bool tact_map_omit_pointer(const struct tact_map *map);

/*
 * Gives the map TACT_WIDE_SLOTS slots in place of TACT_SLOTS, all of which count for its
 * fingerprint. Use a struct tact_wide_command for its commands.
 */
void tact_map_set_wide(struct tact_map *map, bool wide);

/* Returns whether the map has TACT_WIDE_SLOTS slots. */
bool tact_map_wide(const struct tact_map *map);

/*
 * Returns the name of the action at an index, in name order, or NULL past the last. The string is
 * valid until the map next changes.
 */
const char *tact_map_action(const struct tact_map *map, size_t index);

/*
 * Returns an action's binding at an index, in canonical form, or NULL past the last. The string is
 * valid until the map next changes.
 */
const char *tact_map_binding(const struct tact_map *map, const char *action, size_t index);

/*
 * Returns an action's place in the order of definition, or -ENOENT for an undefined action. Only
 * the first TACT_SLOTS actions are in commands, or TACT_WIDE_SLOTS in wide ones. The place is the
 * action's index in a command's slots, so a hot loop can look it up once.
 */
int tact_map_slot(const struct tact_map *map, const char *action);

/* Returns whether an action has REL_* controls or rates, so that its value is a sum of deltas. */
bool tact_map_relative(const struct tact_map *map, const char *action);

/*
 * Returns a hash of the names of the map's slots, which is never 0. Bindings do not affect it, so
 * two peers with the same fingerprint can read each other's commands however they bind.
 */
uint32_t tact_map_fingerprint(const struct tact_map *map);

/*
 * Finds the actions that a binding would also fire. Returns the first of them in name order that
 * comes after the name "after", or NULL if there is none. Pass NULL as "after" to start.
 */
const char *tact_map_conflict(const struct tact_map *map, const char *binding, const char *after);

/*
 * Defines every action of a bindings file in the map. Returns 0, or a negative errno and leaves the
 * map unchanged: -ENOENT for a missing file, -EINVAL for bad contents, or -EPROTONOSUPPORT for a
 * newer version.
 */
int tact_map_load(struct tact_map *map, const char *path);

/*
 * Saves, atomically, what differs between a player's map and the game's defaults. If "where"
 * contains a slash it is a path. Otherwise it is the game's name, and the file is
 * $XDG_CONFIG_HOME/tact/NAME/bindings.json.
 *
 * Saved actions that the map lacks stay in the file. A damaged file is renamed, with a warning.
 * Returns 0 or a negative errno, which is -EPROTONOSUPPORT if the file is of a newer version.
 */
int tact_map_save_changes(struct tact_map *map, const struct tact_map *defaults, const char *where);

/*
 * Applies a player's saved changes to the map, and moves no slot. "where" is a path or the game's
 * name, as for tact_map_save_changes(). A saved action that the map lacks becomes a warning.
 * Returns 0, also if there is no file, or a negative errno.
 */
int tact_map_load_changes(struct tact_map *map, const char *where);

/*
 * Saves as tact_map_save_changes() does, to a file of one player's own: bindings-PLAYER.json. If
 * "where" has a slash, it is the folder for that file. Returns 0 or a negative errno.
 */
int tact_map_save_player_changes(struct tact_map *map, const struct tact_map *defaults,
				 const char *where, uint32_t player);

/* Loads what tact_map_save_player_changes() saved. Returns 0 or a negative errno. */
int tact_map_load_player_changes(struct tact_map *map, const char *where, uint32_t player);

/*
 * Returns a warning from the map's last load or save, or NULL past the last. The string is valid
 * until the map next changes.
 */
const char *tact_map_warning(const struct tact_map *map, size_t index);

/* ---- Connections --------------------------------------------------------------------------- */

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

/* ---- The seat ------------------------------------------------------------------------------ */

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

/* ---- Contexts ------------------------------------------------------------------------------ */

enum tact_context_flags {
	TACT_CONTEXT_CONSUME = 1 << 0, /* hides its controls from contexts of lower priority */
	TACT_CONTEXT_HOST = 1 << 1, /* an editor's own; see tact_set_host_hold() */
	TACT_CONTEXT_SHARED = 1 << 2 /* also hears the devices that have no player */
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
	uint32_t more_reserved;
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
	uint8_t reserved[29];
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

/* Returns the values of two actions as one direction, shortened to length 1 if it is longer. */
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

/*
 * Returns how far an action's hold_ms has run, from 0 to 1. It is 1 while the action is down. A
 * daemon that is too old to report progress leaves it at 0 until then.
 */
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

/* ---- The pointer, UI and hosts ------------------------------------------------------------- */

/*
 * Sets the area in which the pointer moves, in pixels. It is 1920x1080 until set. The pointer
 * starts in the centre, and keeps its relative place when the size changes. Returns 0, or -EINVAL
 * for a side outside 1 to 65535.
 */
int tact_set_viewport(struct tact *tact, uint32_t width, uint32_t height);

/*
 * Moves every pointer to a position in the viewport. Returns 0, or -EINVAL for a position that is
 * not finite.
 */
int tact_warp_pointer(struct tact *tact, float x, float y);

/*
 * Moves one player's pointer and no other. Returns 0, or -EINVAL for a player outside 1 to
 * TACT_MAX_PLAYERS or a position that is not finite.
 */
int tact_warp_player_pointer(struct tact *tact, uint32_t player, float x, float y);

struct tact_rect {
	float x, y, width, height;
};

/*
 * Replaces the list of rectangles that the game's UI covers. When a control bound to TACT_UI_CLICK
 * is pressed over one, it fires only that action, and only in frames. The wheel reads zero there.
 * It is cheap to pass the same list every frame. Returns 0, or -ENOSPC past TACT_MAX_BLOCKERS, or
 * -EINVAL for a rectangle that is not finite. Any thread.
 */
int tact_set_blockers(struct tact *tact, const struct tact_rect *rects, size_t count);

/* Returns whether the pointer is over one of the rectangles of tact_set_blockers(). */
bool tact_pointer_blocked(const struct tact_frame *frame);

/* Returns whether the pointer of a context's player is over one of the blocking rectangles. */
bool tact_context_pointer_blocked(const struct tact_frame *frame, tact_context context);

enum tact_hold_flags { TACT_HOLD_KEYBOARD = 1 << 0, TACT_HOLD_POINTER = 1 << 1 };

/*
 * Takes the keyboard or the pointer for an editor that hosts the game. "holds" is a set of enum
 * tact_hold_flags, and 0 gives both back. Only TACT_CONTEXT_HOST contexts hear a held device.
 * Returns 0, or -EINVAL for unknown flags. Any thread.
 */
int tact_set_host_hold(struct tact *tact, uint32_t holds);

/* ---- Text, records and the keyboard -------------------------------------------------------- */

enum tact_channel {
	TACT_CAPTURE_EVENTS = 1 << 0, /* every record that has no channel of its own */
	TACT_CAPTURE_TEXT = 1 << 1,
	TACT_CAPTURE_EDGES = 1 << 2, /* for tact_next_edge() */
	TACT_CAPTURE_SENSORS = 1 << 3, /* TACT_RECORD_GYRO and TACT_RECORD_ACCELEROMETER */
	TACT_CAPTURE_TOUCHPADS = 1 << 4, /* TACT_RECORD_FINGER */
	TACT_CAPTURE_BATTERIES = 1 << 5, /* TACT_RECORD_BATTERY */
	TACT_CAPTURE_PENS = 1 << 6, /* a pen's proximity, pressure and tilt, as buttons and axes */
	TACT_CAPTURE_SCANS = 1 << 7 /* TACT_RECORD_SCAN */
};

enum tact_lease_mode {
	TACT_LEASE_EXCLUSIVE = 0, /* the keyboard fires no actions */
	TACT_LEASE_PASS = 1 << 0, /* it feeds the target and actions */
	TACT_LEASE_HOST = 1 << 1 /* for a host's field: it gets text while the host holds keys */
};

/*
 * Makes frames contain the records of these channels (enum tact_channel) until the lease is
 * released. Every reader of a frame sees them. Returns the lease, whose id is 0 on failure. Any
 * thread.
 */
tact_lease tact_capture(struct tact *tact, uint32_t channels);

/*
 * Gives the keyboard to a target, which is any number that you choose for a text field. Records are
 * then stamped with the target, and with the lease's id as their epoch. "mode" is an enum
 * tact_lease_mode. The newest keyboard lease wins, and releasing it does not bring an older one
 * back. Returns the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_lease_keyboard(struct tact *tact, uint64_t target, uint32_t mode);

/*
 * Starts text entry: an exclusive keyboard lease for this target, with events and text captured.
 * Returns the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_begin_editing(struct tact *tact, uint64_t target);

/*
 * Begins editing as tact_begin_editing() does, but takes only one player's keyboards and those with
 * no player. The others play on. Returns the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_begin_player_editing(struct tact *tact, uint32_t player, uint64_t target);

/* Ends a lease of any kind. A lease that has already ended is ignored. Any thread. */
void tact_release(struct tact *tact, tact_lease lease);

/* Returns whether this lease had the keyboard at the end of the frame. */
bool tact_has_keyboard(const struct tact_frame *frame, tact_lease lease);

/*
 * Returns the text typed during the frame as UTF-32, and puts the number of characters in "length".
 * The text is never NULL and is not terminated. It is empty unless TACT_CAPTURE_TEXT is captured. A
 * context with id 0 stands for the game as a whole.
 */
const uint32_t *tact_text(const struct tact_frame *frame, tact_context context, size_t *length);

/*
 * Returns whether a key, such as KEY_BACKSPACE, went down or repeated during the frame. A context
 * with id 0 stands for the game as a whole.
 */
bool tact_typed(const struct tact_frame *frame, tact_context context, uint32_t key);

/*
 * Converts UTF-32 text to UTF-8. Like snprintf(), it terminates the buffer and returns the number
 * of bytes that the whole text needs. It never writes part of a character.
 */
size_t tact_to_utf8(const uint32_t *text, size_t length, char *buffer, size_t size);

enum tact_record_type {
	TACT_RECORD_KEY = 1, /* control, phase, keysym */
	TACT_RECORD_TEXT, /* codepoint */
	TACT_RECORD_BUTTON, /* control, phase, x, y; of a pointer or a pad */
	TACT_RECORD_POINTER, /* x, y, and raw counts in dx, dy */
	TACT_RECORD_SCROLL, /* x, y, and notches in dx, dy */
	TACT_RECORD_TOUCH, /* contact, phase, x, y */
	TACT_RECORD_AXIS, /* control, and its value or, for a REL_* control, its delta */
	TACT_RECORD_DEVICE_ADDED,
	TACT_RECORD_DEVICE_REMOVED,
	/*
	 * A sensor's sample in x, y and z, and in value the seconds that it covers by the sensor's
	 * clock. x points to the right of a pad that is held level, y up and z at the player.
	 */
	TACT_RECORD_GYRO, /* degrees a second about each axis, with the drift left in */
	TACT_RECORD_ACCELEROMETER, /* in g: a pad that lies level reads 0, 1, 0 */
	TACT_RECORD_FINGER, /* on a pad's touchpad: contact, phase, and x, y from 0 to 1 */
	TACT_RECORD_BATTERY, /* value in per cent; x is 1 while it charges, else 0 */
	TACT_RECORD_SCAN /* a whole barcode, which tact_scan_text() gives; codepoint is private */
};

enum tact_phase {
	TACT_PHASE_PRESS = 1,
	TACT_PHASE_REPEAT,
	TACT_PHASE_RELEASE,
	TACT_PHASE_CANCEL,
	TACT_PHASE_MOVE /* of a touch or a finger */
};

enum tact_modifier {
	TACT_MOD_SHIFT = 1 << 0,
	TACT_MOD_CTRL = 1 << 1,
	TACT_MOD_ALT = 1 << 2,
	TACT_MOD_SUPER = 1 << 3,
	TACT_MOD_ALTGR = 1 << 4,
	TACT_MOD_CAPS_LOCK = 1 << 5,
	TACT_MOD_NUM_LOCK = 1 << 6
};

enum tact_record_flags {
	TACT_RECORD_HOST = 1 << 0, /* the host held this device; game code should skip it */
	TACT_RECORD_BLOCKED = 1 << 1 /* it began over a blocker */
};

/* Later versions may add fields at the end, so use records only through their pointers. */
struct tact_record {
	uint64_t time_us;
	uint64_t target; /* of the keyboard lease under which it was collected, or 0 */
	uint64_t epoch; /* that lease's id, or 0 */
	uint32_t device;
	uint16_t type; /* enum tact_record_type */
	uint16_t phase; /* enum tact_phase */
	uint16_t kind; /* enum tact_device_kind */
	uint16_t player;
	uint16_t modifiers; /* enum tact_modifier */
	uint16_t flags; /* enum tact_record_flags */
	uint32_t control;
	uint32_t keysym; /* as in <xkbcommon/xkbcommon-keysyms.h> */
	uint32_t codepoint;
	uint32_t contact;
	float x, y;
	float dx, dy;
	float value;
	float z;
};

/*
 * Returns the frame's record after "after", or its first record if that is NULL. Returns NULL past
 * the last. A record is valid for as long as the frame.
 */
const struct tact_record *tact_next_record(const struct tact_frame *frame,
					   const struct tact_record *after);

/*
 * Returns the next record after "after" that was collected under this keyboard lease, or NULL past
 * the last. Pass NULL as "after" to start.
 */
const struct tact_record *tact_next_lease_record(const struct tact_frame *frame, tact_lease lease,
						 const struct tact_record *after);

/*
 * Puts the text of one of the frame's TACT_RECORD_SCAN records in "buffer", and terminates it. It is
 * UTF-8, with the code's separators, such as 0x1d, and without the key that ended it. TACT_MAX_SCAN
 * plus 1 bytes are always enough. Returns its length, or -ENOSPC for a small buffer, or -EINVAL for
 * any other record.
 */
int tact_scan_text(const struct tact_frame *frame, const struct tact_record *scan, char *buffer,
		   size_t size);

/* A line of text in your memory. Capacity, length and cursor count characters. */
struct tact_field {
	uint32_t *text;
	size_t capacity;
	size_t length;
	size_t cursor;
	size_t progress[2]; /* private to tact_edit() */
	size_t reserved[2];
};

enum tact_edit_result {
	TACT_EDIT_CHANGED = 1 << 0,
	TACT_EDIT_ENTER = 1 << 1,
	TACT_EDIT_ESCAPE = 1 << 2,
	TACT_EDIT_FULL = 1 << 3 /* a character did not fit */
};

/*
 * Applies a lease's text, and its Backspace, Delete, Left, Right, Home and End, to a field in the
 * order in which they were typed. It stops after Enter or Escape, and a second call with the same
 * frame continues from there. Returns a set of enum tact_edit_result.
 */
uint32_t tact_edit(const struct tact_frame *frame, tact_lease lease, struct tact_field *field);

/*
 * Inserts UTF-8 text at a field's cursor, as an on-screen keyboard would. Control characters are
 * left out. Returns a set of TACT_EDIT_CHANGED and TACT_EDIT_FULL.
 */
uint32_t tact_field_insert(struct tact_field *field, const char *text);

/* Erases up to "count" characters before a field's cursor. Returns TACT_EDIT_CHANGED or 0. */
uint32_t tact_field_erase(struct tact_field *field, size_t count);

/* ---- Ticks and commands -------------------------------------------------------------------- */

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
 * connection. A zeroed command, or one read with a map of another fingerprint, has nothing held.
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
	uint32_t reserved[13];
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

/*
 * Returns the values of two actions in a command as one direction, shortened to length 1 if it is
 * longer.
 */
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

/* ---- Commands on a network ----------------------------------------------------------------- */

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
 * Should the missing command arrive later, those are added to the next one popped.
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

/* ---- Devices and players ------------------------------------------------------------------- */

enum tact_device_kind {
	TACT_DEVICE_NONE,
	TACT_DEVICE_KEYBOARD,
	TACT_DEVICE_MOUSE,
	TACT_DEVICE_TOUCHPAD,
	TACT_DEVICE_TOUCHSCREEN,
	TACT_DEVICE_TABLET, /* any absolute pointer */
	TACT_DEVICE_PAD, /* has PAD_* names */
	TACT_DEVICE_JOYSTICK, /* has only its raw codes */
	TACT_DEVICE_OTHER /* dials, spinners, remotes */
};

enum tact_device_flags {
	TACT_DEVICE_VIRTUAL = 1 << 0,
	TACT_DEVICE_RUMBLES = 1 << 1,
	TACT_DEVICE_HAS_GYRO = 1 << 2,
	TACT_DEVICE_HAS_ACCELEROMETER = 1 << 3,
	TACT_DEVICE_HAS_TOUCHPAD = 1 << 4,
	TACT_DEVICE_HAS_LIGHT = 1 << 5, /* with a colour, for tact_set_light() */
	TACT_DEVICE_HAS_PLAYER_LIGHTS = 1 << 6,
	TACT_DEVICE_HAS_BATTERY = 1 << 7,
	TACT_DEVICE_CHARGING = 1 << 8,
	TACT_DEVICE_HAS_PEN = 1 << 9,
	TACT_DEVICE_AUTOCENTRES = 1 << 10,
	TACT_DEVICE_IS_WHEEL = 1 << 11,
	TACT_DEVICE_IS_GUN = 1 << 12, /* its kind is TACT_DEVICE_TABLET */
	TACT_DEVICE_IS_SCANNER = 1 << 13 /* what it types comes only as TACT_RECORD_SCAN */
};

struct tact_device {
	uint32_t id;
	uint32_t kind; /* enum tact_device_kind */
	uint32_t player; /* or 0 */
	uint32_t flags;
	uint16_t bus, vendor, product, version;
	char name[128]; /* valid UTF-8 with no control characters */
	uint32_t battery; /* in per cent, with TACT_DEVICE_HAS_BATTERY */
	uint32_t forces; /* bit n is set if it plays forces of the enum tact_force_type n */
	uint32_t key; /* unlike the id, it is the same after a replug or a restart */
	uint32_t reserved;
};

/*
 * Returns the device at an index, or NULL past the last. The list is that of the last update in
 * which this client had the seat. The pointer is valid until the next update.
 */
const struct tact_device *tact_device(const struct tact *tact, size_t index);

/*
 * Returns the device with an id from a record or from tact_pressed_by(), or NULL if it has been
 * unplugged. The pointer is valid until the next update.
 */
const struct tact_device *tact_device_by_id(const struct tact *tact, uint32_t id);

/* Returns the name of a kind of device as a static string, such as "keyboard". */
const char *tact_device_kind_name(enum tact_device_kind kind);

/* Returns the kind of device that anyone last used, for choosing button prompts. */
enum tact_device_kind tact_last_used(const struct tact_frame *frame);

/*
 * Returns the kind of device that was last used among those that a context hears, so that each
 * player gets their own prompts. Returns TACT_DEVICE_NONE until one has been used.
 */
enum tact_device_kind tact_context_last_used(const struct tact_frame *frame, tact_context context);

/*
 * Returns the id of the device that was last used among those that a context hears, or 0. It may
 * have been unplugged since.
 */
uint32_t tact_context_last_device(const struct tact_frame *frame, tact_context context);

/*
 * Returns the id of the device that last pressed this action during the frame, or 0 if none did. It
 * tells you whose pad pressed Start.
 */
uint32_t tact_pressed_by(const struct tact_frame *frame, tact_context context, const char *action);

/*
 * Gives a device to a player, or to nobody for player 0. The daemon remembers this across replugs
 * and reboots. Returns 0, or -EPERM without the seat or TACT_CONTROL, or -EINVAL for a bad player,
 * or -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_assign_device(struct tact *tact, uint32_t device, uint32_t player);

/*
 * Gives a device to a player, or to nobody for player 0, for this connection alone: what a lobby
 * does at "press Start to join". The claim is in force whenever this client has the seat, also
 * after a replug or a restart of the daemon, and nothing is stored. A player who has claimed a
 * device has no others, and the devices that this leaves over have no player. Returns 0, or -ENODEV
 * for a device that is not in tact_device()'s list, or -EINVAL for a bad player, or -ENOSPC past
 * TACT_MAX_DEVICES claims, or -EOPNOTSUPP if the daemon is too old.
 */
int tact_claim_device(struct tact *tact, uint32_t device, uint32_t player);

/* Ends all of this connection's claims, so that each device has its usual player again. */
void tact_clear_claims(struct tact *tact);

enum tact_player_flags {
	TACT_PLAYER_HAS_DEVICE = 1 << 0,
	TACT_PLAYER_LOST_DEVICE = 1 << 1, /* one was unplugged during the frame */
	TACT_PLAYER_REGAINED_DEVICE = 1 << 2, /* it came back during the frame, or another did */
	TACT_PLAYER_MISSING_DEVICE = 1 << 3 /* from the loss until then */
};

/*
 * Returns a set of enum tact_player_flags, with which a game can pause for a pad that has dropped
 * out. What happens while this client lacks the seat is told when the seat returns. A daemon that
 * dies takes every device with it.
 */
uint32_t tact_player_state(const struct tact_frame *frame, uint32_t player);

#define TACT_LIGHT_DEFAULT 0x1000000 /* the colour of the device's player */

/*
 * Sets the colour, as 0xRRGGBB or TACT_LIGHT_DEFAULT, of the lights on a player's devices, or on
 * every device for player 0. It shows whenever this client has the seat, also on a device that is
 * plugged in later. Returns 0, or -EINVAL for a bad player or colour. Any thread.
 */
int tact_set_light(struct tact *tact, uint32_t player, uint32_t colour);

/*
 * Rumbles a device's two motors, with strengths from 0 to 1, for up to 65535 ms. It replaces any
 * earlier rumble, and stops when the seat is lost. Returns 0, or -EINVAL for a bad argument, or
 * -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_rumble_device(struct tact *tact, uint32_t device, float strong, float weak, uint32_t ms);

/*
 * Rumbles all of a player's devices, or every device for player 0, with strengths from 0 to 1, for
 * up to 65535 ms. It replaces any earlier rumble, and stops when the seat is lost. Returns 0, or
 * -EINVAL for a bad argument, or -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_rumble_player(struct tact *tact, uint32_t player, float strong, float weak, uint32_t ms);

enum tact_force_type {
	TACT_FORCE_NONE,
	TACT_FORCE_CONSTANT,
	TACT_FORCE_SPRING, /* pulls towards "centre" */
	TACT_FORCE_DAMPER, /* resists turning */
	TACT_FORCE_SINE, /* the rest are periodic, and swing about "centre" */
	TACT_FORCE_SQUARE,
	TACT_FORCE_TRIANGLE,
	TACT_FORCE_SAW_UP,
	TACT_FORCE_SAW_DOWN
};

/* A force along a wheel's steering, or a stick's X axis. */
struct tact_force {
	uint32_t type; /* enum tact_force_type */
	uint32_t ms; /* up to 32767; 0 plays it until it is stopped */
	float strength; /* -1 to 1; a constant force that is positive pushes to the right */
	float centre; /* -1 to 1 */
	float dead_band; /* 0 to 1: the part of the travel in which a spring or damper is slack */
	uint32_t period_ms; /* 1 to 32767, for a periodic force */
	uint32_t reserved[6];
};

/*
 * Plays a force in one of a device's TACT_MAX_FORCES slots, or stops that slot if "force" is NULL.
 * The slots add up. A force replaces the one in its slot with no gap, so a game can send its
 * steering force every frame. All forces stop when the seat is lost, and do not come back with it.
 * One that the device cannot play becomes a warning. Returns 0, or -EINVAL for a bad argument, or
 * -EOPNOTSUPP if the daemon is too old, or -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_play_force(struct tact *tact, uint32_t device, uint32_t slot,
		    const struct tact_force *force);

/*
 * Sets how strongly a wheel returns to its centre, from 0 to 1. It goes to 0 when the seat is lost.
 * Returns 0, or -EINVAL for a bad argument, or -EOPNOTSUPP if the daemon is too old, or -ENOTCONN
 * or -EAGAIN if it could not be sent.
 */
int tact_set_autocentre(struct tact *tact, uint32_t device, float strength);

/* ---- Controls screens ---------------------------------------------------------------------- */

enum tact_listen_flags {
	TACT_LISTEN_CHORDS = 1 << 0, /* hear a chord: all that is down when one control comes up */
	TACT_LISTEN_MOTION = 1 << 1, /* a sweep of the mouse or a turn of a dial counts too */
	TACT_LISTEN_ESCAPE = 1 << 2, /* Escape is a control like any other, and does not cancel */
	TACT_LISTEN_PARTS = 1 << 3, /* answer with the part of an axis, chosen by where it rested */
	TACT_LISTEN_MODELS = 1 << 4, /* answer with the device's model */
	TACT_LISTEN_OWN_DEVICES = 1 << 5 /* do not hear the devices that have no player */
};

enum tact_listen_state { TACT_LISTEN_WAITING, TACT_LISTEN_HEARD, TACT_LISTEN_CANCELLED };

#define TACT_BINDING_SIZE 256

/*
 * Listens for the next control that a player presses, or that anyone does for player 0. That press
 * fires no action, but a click over a blocker still goes to the UI. "flags" is a set of enum
 * tact_listen_flags. The listener ends when it hears a control. It is cancelled when you release
 * it, when another replaces it, or when its player's last device goes away. With a flag other than
 * CHORDS, MOTION and ESCAPE, this is tact_listen_with(). Returns the lease, whose id is 0 on
 * failure. Any thread.
 */
tact_lease tact_listen(struct tact *tact, uint32_t player, uint32_t flags);

struct tact_listen_options {
	uint32_t flags; /* enum tact_listen_flags */
	uint32_t player; /* or 0 for anyone */
	uint32_t timeout_ms; /* after which it is cancelled; 0 means never */
	uint32_t cancel; /* a key or button that cancels it as Escape does, or 0 */
	uint32_t reserved[4];
};

/*
 * Listens as tact_listen() does, but replaces only an earlier listener of the same player, so that
 * all players can listen at once. A device with no player goes to the oldest listener that hears it.
 * "options" may be NULL. Returns the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_listen_with(struct tact *tact, const struct tact_listen_options *options);

/*
 * Returns a listener's state. For TACT_LISTEN_HEARD, it puts the control in "binding", ready for
 * tact_map_set_binding().
 */
enum tact_listen_state tact_heard(const struct tact_frame *frame, tact_lease listener,
				  char binding[TACT_BINDING_SIZE]);

/*
 * Writes a binding as the current layout prints it: in French, "KEY_LEFTCTRL+KEY_Q" is "Left
 * Ctrl+A". Returns the label's length, or -EINVAL for a bad binding, or -ENOSPC for a small buffer.
 */
int tact_label(const struct tact *tact, const char *binding, char *buffer, size_t size);

enum tact_prompt_flags {
	TACT_PROMPT_POSITIVE = 1 << 0, /* for one direction of an action that has two */
	TACT_PROMPT_NEGATIVE = 1 << 1
};

struct tact_prompt {
	char label[TACT_BINDING_SIZE]; /* in the device's own words: "Cross", "A", "Space" */
	char glyph[TACT_BINDING_SIZE]; /* a name for a picture: "playstation-cross", "key-space" */
	char binding[TACT_BINDING_SIZE]; /* as in the map */
	uint32_t device; /* whose words these are, or 0 for the keyboard's */
	uint32_t reserved[7];
};

/*
 * Gives an action's binding on the device that a context's player last used on purpose, which a
 * drifting stick or a nudged mouse is not. Until there is one, that is the player's first pad, else
 * the keyboard. "flags" is a set of enum tact_prompt_flags. Returns 1, or 0 with empty strings if
 * the action has no binding on that device, or -ENOENT for an undefined action, -EINVAL for unknown
 * flags, or -ENOSPC if the label does not fit.
 */
int tact_action_prompt(const struct tact *tact, tact_context context, const struct tact_map *map,
		       const char *action, uint32_t flags, struct tact_prompt *prompt);

enum tact_rebind_flags {
	TACT_REBIND_NEGATIVE = 1 << 0, /* rebind the negative direction, such as "left" */
	TACT_REBIND_CHORDS = 1 << 1 /* as TACT_LISTEN_CHORDS */
};

struct tact_rebind_options {
	uint32_t flags; /* enum tact_rebind_flags */
	uint32_t timeout_ms; /* 0 means ten seconds */
	uint32_t cancel; /* the button that cancels, as Escape does; 0 means TACT_PAD_BACK */
	uint32_t reserved[5];
};

enum tact_rebind_state {
	TACT_REBIND_LISTENING,
	TACT_REBIND_CONFLICT, /* another action has that control; call tact_rebind_resolve() */
	TACT_REBIND_DONE, /* the map and its context have the new binding */
	TACT_REBIND_CANCELLED,
	TACT_REBIND_FAILED /* tact_error() says why */
};

enum tact_rebind_answer {
	TACT_REBIND_CANCEL,
	TACT_REBIND_SWAP, /* the other action gets the control that this one had */
	TACT_REBIND_KEEP_BOTH
};

/*
 * Starts to rebind an action for a context's player. Each player can do so at the same time. A pad's
 * control replaces the action's first pad binding. A key or a mouse button replaces its first
 * keyboard or mouse binding. The map is the one that the context has. It and the connection must
 * outlive the rebinding.
 * "options" may be NULL. Returns the rebinding, or NULL on failure.
 */
struct tact_rebinding *tact_rebind_begin(struct tact *tact, tact_context context,
					 struct tact_map *map, const char *action,
					 const struct tact_rebind_options *options);

/* Moves a rebinding on. Call it with each frame. Returns its state. */
enum tact_rebind_state tact_rebind_update(struct tact_rebinding *rebinding,
					  const struct tact_frame *frame);

/* Returns the control that a rebinding has heard, as a binding, or "" until it has. */
const char *tact_rebind_binding(const struct tact_rebinding *rebinding);

/* Returns the other action that has the control, or NULL unless the state is TACT_REBIND_CONFLICT. */
const char *tact_rebind_conflict(const struct tact_rebinding *rebinding);

/* Settles a conflict. Returns the new state. */
enum tact_rebind_state tact_rebind_resolve(struct tact_rebinding *rebinding,
					   enum tact_rebind_answer answer);

/* Frees a rebinding, and stops it if it is still listening. NULL does nothing. */
void tact_rebind_end(struct tact_rebinding *rebinding);

/* ---- Launchers ------------------------------------------------------------------------------- */

/*
 * Pins or unpins the seat. While it is pinned, an ordinary client gets it only by being handed it.
 * The pin outlives a restart of the daemon for as long as this process lives, whether or not it
 * updates. Returns 0, or -EPERM without TACT_CONTROL.
 */
int tact_pin_seat(struct tact *tact, bool pinned);

/*
 * Hands the seat to a process, until that lets go or you request the seat again. The process need
 * not have connected yet, but it must be the one that does, so a wrapper script has to exec its
 * game. Returns 0, or -EPERM without TACT_CONTROL, or -EINVAL for a bad pid, or -ENOTCONN or
 * -EAGAIN if it could not be sent.
 */
int tact_hand_seat_to_pid(struct tact *tact, int32_t pid);

/*
 * Hands the seat to the client with this tact_client_id(), until that lets go or you request the
 * seat again. An unknown id becomes a warning. Returns 0, or -EPERM without TACT_CONTROL, or
 * -EINVAL for id 0, or -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_hand_seat_to_client(struct tact *tact, uint32_t client);

/*
 * Returns this connection's id in the daemon, or 0 while there is no daemon. Any client may call
 * it.
 */
uint32_t tact_client_id(const struct tact *tact);

/*
 * Reserves a chord or a single switch, so that this client hears it whoever has the seat. The press
 * that completes it reaches nobody else, and it fires once it has been held for "hold_ms". If it is
 * also the start of a longer reserved chord, it fires when it is let go, unless that chord was
 * completed. It needs TACT_CONTROL. Returns the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_reserve(struct tact *tact, const char *chord, uint32_t hold_ms);

enum tact_reserve_flags {
	TACT_RESERVE_PASS_TAPS = 1 << 0 /* a press that ends before hold_ms reaches the game then */
};

struct tact_reserve_options {
	uint32_t flags; /* enum tact_reserve_flags */
	uint32_t hold_ms;
	uint32_t player; /* only this player's devices complete it; 0 means anyone's */
	uint32_t reserved[5];
};

/*
 * Reserves a chord as tact_reserve() does, with more options, which may be NULL. It needs
 * TACT_CONTROL. Returns the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_reserve_with(struct tact *tact, const char *chord,
			     const struct tact_reserve_options *options);

/* Returns how many times a reserved chord fired during the frame. */
uint32_t tact_reserved(const struct tact_frame *frame, tact_lease reservation);

/* One time that a reserved chord fired. */
struct tact_firing {
	tact_lease reservation;
	uint64_t time_us; /* when it was pressed, plus its hold time */
	uint32_t device; /* that completed it */
	uint32_t player; /* of that device, or 0 */
	uint32_t device_flags; /* enum tact_device_flags; TACT_DEVICE_VIRTUAL is no real coin */
	uint32_t reserved[3];
};

/*
 * Returns one of the frame's firings, in order, or NULL past the last. A frame has the details of
 * its first TACT_MAX_FIRINGS, and tact_reserved() counts them all.
 */
const struct tact_firing *tact_reserved_firing(const struct tact_frame *frame, size_t index);

/*
 * Returns true in the one frame in which reservations are in force again after the daemon was away.
 * The two times are then those between which a press, such as a coin, may have been missed.
 */
bool tact_reserved_gap(const struct tact_frame *frame, uint64_t *from_us, uint64_t *until_us);

/*
 * Puts the daemon's clients, devices and settings in "json", as a string that you must free(). It
 * opens the control socket itself, and blocks for up to five seconds. Returns 0 or a negative
 * errno.
 */
int tact_daemon_status(char **json);

/* ---- Virtual devices ------------------------------------------------------------------------- */

/*
 * These calls need TACT_CONTROL, or a connection from <tact-local.h>. Those that send input block
 * rather than lose it, also while another client has the seat and is behind with its records. If
 * that client reads nothing for eight seconds, its records are dropped and you get a warning.
 *
 * They return -ENODEV for an unknown handle, -EINVAL for a bad value, -ENOTCONN while there is no
 * daemon, -ETIMEDOUT if the daemon takes nothing for ten seconds, and -EOPNOTSUPP for input that it
 * is too old to know.
 */

enum tact_virtual_flags {
	TACT_VIRTUAL_OWN_TEXT = 1 << 0 /* keys make no text; tact_virtual_text() supplies it */
};

struct tact_virtual_options {
	const char *name;
	const char *port; /* settings and players match on the port, serial and ids */
	const char *serial;
	uint32_t flags;
	uint32_t player;
	uint16_t vendor, product;
	uint32_t device_flags; /* enum tact_device_flags: what it has, and what it is */
	uint32_t forces; /* as in struct tact_device */
	uint32_t reserved[5];
};

/*
 * Plugs in a virtual device, which lasts until it is removed or the connection ends. "options" may
 * be NULL. Returns a handle above 0, or -EPERM without TACT_CONTROL, or -EINVAL for a bad kind or
 * player, or -ENOSPC past 64 devices. Any thread.
 */
int tact_virtual_add(struct tact *tact, enum tact_device_kind kind,
		     const struct tact_virtual_options *options);

/*
 * Unplugs a virtual device, which cancels whatever it holds. Returns 0, or -ENODEV for an unknown
 * handle. Any thread.
 */
int tact_virtual_remove(struct tact *tact, int device);

/*
 * Sets a key or button to 0 or 1, or an axis to a value from -1 to 1, or moves a REL_* control by a
 * delta. Returns 0 or a negative errno. Any thread.
 */
int tact_virtual_control(struct tact *tact, int device, uint32_t control, float value);

/* Moves the pointer by mouse counts. Returns 0 or a negative errno. Any thread. */
int tact_virtual_motion(struct tact *tact, int device, float dx, float dy);

/*
 * Turns the wheels by notches, positive away from the user and to the right. Returns 0 or a
 * negative errno. Any thread.
 */
int tact_virtual_scroll(struct tact *tact, int device, float wheel, float hwheel);

/*
 * Enters text with no key presses. It must have no control characters. Returns 0 or a negative
 * errno. Any thread.
 */
int tact_virtual_text(struct tact *tact, int device, const char *text);

/*
 * Puts the pointer at a position, from 0 to 1 across the viewport. Returns 0 or a negative errno.
 * Any thread.
 */
int tact_virtual_position(struct tact *tact, int device, float x, float y);

/*
 * Puts down, moves, lifts or cancels a finger, at a position from 0 to 1 across the viewport.
 * "finger" is any number that stays the same during the touch. Returns 0 or a negative errno. Any
 * thread.
 */
int tact_virtual_touch(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
		       float x, float y);

/*
 * Gives one sample of a pad's sensors, with the axes and units of TACT_RECORD_GYRO and
 * TACT_RECORD_ACCELEROMETER. Either may be NULL. "interval_us" is the time since the sensor's last
 * sample by its own clock, up to a second, and the gyro turns for that long. Returns 0 or a
 * negative errno. Any thread.
 */
int tact_virtual_sensors(struct tact *tact, int device, const float gyro[3],
			 const float accelerometer[3], uint32_t interval_us);

/*
 * Puts down, moves, lifts or cancels a finger on a pad's touchpad, at a position from 0 to 1.
 * "finger" is any number that stays the same during the touch. The click is the control
 * TACT_PAD_TOUCHPAD. Returns 0 or a negative errno. Any thread.
 */
int tact_virtual_finger(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
			float x, float y);

/* Sets a device's battery, in per cent. Returns 0 or a negative errno. Any thread. */
int tact_virtual_battery(struct tact *tact, int device, uint32_t percent, bool charging);

/* ---- C++ ----------------------------------------------------------------------------------- */

/*
 * Each of these types has a call of the same name, which hides it in C++. The typedefs name them
 * without "struct" or "enum", in C too.
 */
typedef enum tact_status tact_status_t;
typedef enum tact_context_state tact_context_state_t;
typedef struct tact_vector tact_vector_t;
typedef struct tact_pointer tact_pointer_t;
typedef struct tact_contact tact_contact_t;
typedef struct tact_frame_info tact_frame_info_t;
typedef struct tact_command tact_command_t;
typedef struct tact_device tact_device_t;

#ifdef __cplusplus
#pragma GCC diagnostic pop
}
#endif

#endif
