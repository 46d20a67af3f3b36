/* SPDX-License-Identifier: MIT */
#ifndef TACT_H
#define TACT_H

/*
 * tact: input for Linux games and kiosks that have no window system.
 *
 * Per-frame code reads the frame; fixed-step code reads the command.
 *
 *   control   A physical key, button or axis: KEY_SPACE, BTN_LEFT, REL_DIAL, PAD_SOUTH.
 *   map       Named actions and the controls bound to them. Plain data; it needs no daemon.
 *   context   A copy of a map, attached to a connection for one player, with its own state.
 *   poll      One immutable sample from the daemon, tactd.
 *   frame     Every poll since the last tact_update(), folded into one.
 *   command   The fixed-size input of one context for one simulation tick.
 *   record    One observation, in order: a key, a character, a touch, a new device.
 *   seat      The right to receive input at all. One client has it at a time.
 *   lease     Something that lasts until tact_release(): a text field's hold on the keyboard,
 *             a capture of records, a listener for a new binding, a reserved chord.
 *
 *	struct tact_map *map = tact_map_create();
 *	tact_map_define(map, "Jump", "KEY_SPACE, PAD_SOUTH");
 *	tact_map_define(map, "Quit", "KEY_ESC");
 *
 *	struct tact *input = tact_connect("my-game", 0);
 *	tact_context player = tact_attach(input, map, NULL);
 *	tact_set_tick_rate(input, 60, 1);
 *
 *	while (!tact_pressed(tact_update(input), player, "Quit")) {
 *		while (tact_next_tick(input)) {
 *			struct tact_command command = tact_command(input, player);
 *			step(tact_command_pressed(&command, map, "Jump"));
 *		}
 *		draw();
 *	}
 *
 * Errors. A function that returns int gives zero or more on success and a negative errno on
 * failure, and then changes nothing; tact_error() or tact_map_error() has the cause in words.
 * A context or lease whose id is 0 was not made. The library never aborts, prints, installs a
 * signal handler, starts a thread or calls you back.
 *
 * Threads. A connection belongs to one thread at a time, but functions marked "Any thread" may
 * be called beside it. Frames, commands and const maps can be read from many threads at once.
 *
 * Structs. Zero a struct that you pass in, so that its reserved fields keep their meaning.
 * Times are microseconds on CLOCK_MONOTONIC. Strings are UTF-8.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct tact;
struct tact_frame;
struct tact_map;
struct tact_queue;

/* Ids are never reused within a connection, so a stale one is harmless. */
typedef struct {
	uint32_t id;
} tact_context;

typedef struct {
	uint64_t id;
} tact_lease;

/* Limits. Going past one is refused with a message that names it. */
#define TACT_MAX_NAME 255 /* bytes in the name of an action or a client */
#define TACT_MAX_ACTIONS 1024 /* in a map */
#define TACT_MAX_BINDINGS 4096 /* in a map */
#define TACT_MAX_CHORD 7 /* controls in a binding */
#define TACT_MAX_TAPS 8 /* presses in a multi-tap */
#define TACT_MAX_CONTEXTS 64 /* on a connection */
#define TACT_MAX_CAPTURES 256 /* on a connection */
#define TACT_MAX_BLOCKERS 256 /* on a connection */
#define TACT_MAX_RESERVED 64 /* chords on a connection */
#define TACT_MAX_RECORDS 4096 /* always kept for a client that does not update */
#define TACT_MAX_PLAYERS 16
#define TACT_MAX_DEVICES 256
#define TACT_MAX_CONTACTS 64
#define TACT_SLOTS 32 /* actions in a command */

/* The library's version, such as "0.1.0". */
const char *tact_version(void);

/* ---- Controls ------------------------------------------------------------------------------ */

/*
 * A control's number is its KEY_* or BTN_* code from <linux/input-event-codes.h>, or one of
 * these. Keys are physical positions, whatever the layout prints on them. Sticks read -1 to 1,
 * positive right and down; triggers read 0 to 1.
 */
enum tact_control {
	TACT_REL = 0x400, /* plus a REL_* code */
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
	TACT_PAD_RIGHT_TRIGGER
};

/* The control with this name, in any letter case, or 0. */
uint32_t tact_control_from_name(const char *name);

/* A static string such as "KEY_SPACE", or NULL if the number has no name. */
const char *tact_control_name(uint32_t control);

/* ---- Maps ---------------------------------------------------------------------------------- */

/*
 * A binding is a string: an optional sign, controls joined by "+", and an optional "*scale".
 * "KEY_D", "-KEY_A", "KEY_LEFTCTRL+KEY_S" and "REL_X*0.1" are bindings.
 *
 * An action's value is the sum of its bindings, clamped to -1..1, and it is down from 0.5 either
 * way. An action bound to REL_* controls sums their deltas instead, and cannot also have keys.
 * Actions take command slots in the order of their definition.
 */

/* Slot 0 of every map, bound to BTN_LEFT until you redefine it. See tact_set_blockers(). */
#define TACT_UI_CLICK "UI/Click"

enum tact_action_flags {
	TACT_ACTION_AXIAL = 1 << 0, /* the dead zone applies to each axis, not to the whole stick */
	TACT_ACTION_DEAD_ZONE = 1 << 1 /* use dead_zone below, not the device's own */
};

/* None of these affects a relative action. */
struct tact_action_options {
	uint32_t flags;
	uint32_t hold_ms; /* goes down only after this long; 60000 at most */
	uint32_t taps; /* goes down only on this many presses... */
	uint32_t tap_window_ms; /* ...within this time; 0 means 300, and 60000 is the most */
	float dead_zone; /* 0 to 0.95 */
	uint32_t reserved[3];
};

/* NULL if memory runs out. Destroying NULL does nothing. */
struct tact_map *tact_map_create(void);
struct tact_map *tact_map_copy(const struct tact_map *map);
void tact_map_destroy(struct tact_map *map);

/* Why the last failed call on this map failed. Valid until the map next changes. */
const char *tact_map_error(const struct tact_map *map);

/* Leaves only TACT_UI_CLICK, as in a new map. */
void tact_map_reset(struct tact_map *map);

/* Defines an action from a list such as "KEY_D, -KEY_A". An existing action keeps its slot. */
int tact_map_define(struct tact_map *map, const char *action, const char *bindings);

/* Adds one binding, and defines the action if it is new. */
int tact_map_add_binding(struct tact_map *map, const char *action, const char *binding);

/* Replaces one binding, or removes it if binding is NULL. The index past the last adds one. */
int tact_map_set_binding(struct tact_map *map, const char *action, size_t index,
			 const char *binding);

/* Removes an action's bindings; the action stays defined. */
int tact_map_clear_bindings(struct tact_map *map, const char *action);

int tact_map_set_options(struct tact_map *map, const char *action,
			 const struct tact_action_options *options);
struct tact_action_options tact_map_options(const struct tact_map *map, const char *action);

/* A stretched tap reads as pressed and held for one frame or tick, and released on the next. */
void tact_map_set_stretch(struct tact_map *map, bool stretch);
bool tact_map_stretch(const struct tact_map *map);

/*
 * Actions in name order, and an action's bindings in canonical form. Both give NULL past the
 * end, and strings that are valid until the map next changes.
 */
const char *tact_map_action(const struct tact_map *map, size_t index);
const char *tact_map_binding(const struct tact_map *map, const char *action, size_t index);

/* An action's place in definition order, or -ENOENT. From TACT_SLOTS on it is in no command. */
int tact_map_slot(const struct tact_map *map, const char *action);

/* Whether an action sums the deltas of REL_* controls, and so has a new value in each frame. */
bool tact_map_relative(const struct tact_map *map, const char *action);

/* Covers the names of the slots and not their bindings, so peers may bind differently. */
uint32_t tact_map_fingerprint(const struct tact_map *map);

/*
 * The first action, in name order and after the action "after" (NULL to start), that this
 * binding would also fire. NULL if there is none.
 */
const char *tact_map_conflict(const struct tact_map *map, const char *binding, const char *after);

/* Defines every action of a bindings file in the map: all of them, or on failure none. */
int tact_map_load(struct tact_map *map, const char *path);

/*
 * A player's own bindings. "where" is a path if it has a slash; otherwise it names the game, and
 * the file is $XDG_CONFIG_HOME/tact/NAME/bindings.json.
 *
 * Saving writes, atomically, only what differs from the defaults. Loading lays that over the map
 * and keeps its slots; a missing file is no error. A saved action that the map lacks becomes a
 * warning, and survives the next save. Saving refuses to replace a file of a newer version, and
 * sets a damaged one aside with a warning.
 */
int tact_map_save_changes(struct tact_map *map, const struct tact_map *defaults, const char *where);
int tact_map_load_changes(struct tact_map *map, const char *where);

/* Warnings from the last load or save, or NULL past the end. Valid until the map next changes. */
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
	TACT_STATUS_LAPSED, /* input lay unread past the seat's timeout */
	TACT_STATUS_EMERGENCY, /* someone pressed Ctrl+Alt+Backspace */
	TACT_STATUS_RESTORING /* a restarted daemon is waiting for the last holder to return */
};

/*
 * Connects to $TACT_SOCKET, else $XDG_RUNTIME_DIR/tact/seat0, else /run/tact/seat0. It never
 * fails for want of a daemon: tact_update() connects and reconnects, and restores everything
 * asked for so far. NULL, with errno set, means a bad argument or no memory or descriptors.
 */
struct tact *tact_connect(const char *name, uint32_t flags);
void tact_disconnect(struct tact *tact);

/* Whether this client hears input as of the last update, and a sentence that says why not. */
enum tact_status tact_status(const struct tact *tact);
const char *tact_status_text(const struct tact *tact);

/* Why this thread's last failed call on a connection failed. Valid until its next failure. */
const char *tact_error(void);

/* Takes the oldest warning, or gives NULL. The string is valid until the next call. */
const char *tact_next_warning(struct tact *tact);

/*
 * Folds the waiting polls into a frame, which is yours until the next update. It never blocks,
 * fails or allocates. While connected, its one system call is a liveness check every 50 ms.
 */
const struct tact_frame *tact_update(struct tact *tact);

/* Sleeps until an update has something new: 1, or 0 on timeout, or -EINTR. -1 waits for ever. */
int tact_wait(struct tact *tact, int timeout_ms);

/*
 * For your own event loop. The descriptor stays the same across reconnections. Call
 * tact_prepare_wait() before each sleep: false means do not sleep, but update now.
 */
int tact_fd(const struct tact *tact);
bool tact_prepare_wait(struct tact *tact);

/*
 * Blocks until the daemon has applied every request so far, or gives -ETIMEDOUT. The daemon applies
 * none while unread input fills this client's ring, so update first after a long stall.
 */
int tact_sync(struct tact *tact, int timeout_ms);

/* ---- The seat ------------------------------------------------------------------------------ */

struct tact_seat_options {
	uint32_t vt; /* 0: the process's own virtual terminal, else the one in front */
	uint32_t timeout_ms; /* the seat lapses if input lies unread this long; 0: never */
	uint32_t reserved[6];
};

/* The newest request wins; when its client lets go, the seat returns to the one before. */
int tact_request_seat(struct tact *tact, const struct tact_seat_options *options /* or NULL */);
void tact_release_seat(struct tact *tact);

enum tact_idle_flags {
	TACT_IDLE_SWALLOW = 1 << 0 /* the touch or key that ends idleness does nothing else */
};

/*
 * Makes tact_idle() true after this long without input; 0 stops watching. An ordinary client is
 * told only while it has the seat, a TACT_CONTROL client always. A key that repeats is input; a
 * drifting stick, or a switch that stays closed, is not.
 */
int tact_watch_idle(struct tact *tact, uint32_t after_ms, uint32_t flags);
bool tact_idle(const struct tact_frame *frame);

/* ---- Contexts ------------------------------------------------------------------------------ */

enum tact_context_flags {
	TACT_CONTEXT_CONSUME = 1 << 0, /* what it acts on is hidden from lower priorities */
	TACT_CONTEXT_HOST = 1 << 1, /* an editor's own; see tact_set_host_hold() */
	TACT_CONTEXT_SHARED = 1 << 2 /* beside its player's devices, hears those with no player */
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
 * Each takes effect whole at the next poll boundary. The map is copied. A refused context reads
 * as inactive and must still be detached; a refused remap leaves the old map in force.
 * Any thread.
 */
tact_context tact_attach(struct tact *tact, const struct tact_map *map,
			 const struct tact_context_options *options /* or NULL */);
int tact_remap(struct tact *tact, tact_context context, const struct tact_map *map);
void tact_detach(struct tact *tact, tact_context context);

/* As of the last update. If it was refused, tact_error() says why. Any thread. */
enum tact_context_state tact_context_state(struct tact *tact, tact_context context);

/* ---- Frames -------------------------------------------------------------------------------- */

struct tact_action_state {
	float value; /* the final value, or for a relative action the sum of its deltas */
	float down_fraction; /* the part of the frame or tick for which it was down, 0 to 1 */
	uint32_t presses;
	uint32_t releases;
	uint32_t cancels; /* releases that the player did not make: lost focus, an unplug */
	bool held;
	uint8_t reserved[11];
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
	uint32_t flags; /* enum tact_record_flags: game code skips a contact that has any */
	uint32_t reserved;
};

struct tact_frame_info {
	uint64_t time_us; /* when the update ran */
	uint64_t interval_us; /* since the update before */
	uint64_t poll; /* the number of the last poll folded in so far */
	uint32_t polls; /* how many were folded into this frame */
	uint32_t dropped; /* records lost to a long stall; state and counts never are */
	bool focused;
	bool overflowed; /* the kernel lost events; state matches the device again */
	bool devices_changed;
	uint8_t reserved[29];
};

/* An undefined action or an unknown context reads as inactive. No query allocates. */
bool tact_held(const struct tact_frame *frame, tact_context context, const char *action);
bool tact_pressed(const struct tact_frame *frame, tact_context context, const char *action);
bool tact_released(const struct tact_frame *frame, tact_context context, const char *action);
bool tact_cancelled(const struct tact_frame *frame, tact_context context, const char *action);
float tact_axis(const struct tact_frame *frame, tact_context context, const char *action);
struct tact_action_state tact_action(const struct tact_frame *frame, tact_context context,
				     const char *action);

struct tact_vector {
	float x, y;
};

/* Two actions as one direction, never longer than 1. */
struct tact_vector tact_vector(const struct tact_frame *frame, tact_context context,
			       const char *x_action, const char *y_action);

/*
 * How long the action was down in this frame, and a simulation step scaled by that share. An edge
 * that is not yet published can put it out by one poll period; on the daemon clock, commands are exact.
 */
uint64_t tact_down_us(const struct tact_frame *frame, tact_context context, const char *action);
float tact_scale_step(const struct tact_frame *frame, tact_context context, const char *action,
		      float step);

/* Here, and for text and typed keys, a context with id 0 stands for the game as a whole. */
struct tact_pointer tact_pointer(const struct tact_frame *frame, tact_context context);

/* The fingers now down, or NULL past the end. */
const struct tact_contact *tact_contact(const struct tact_frame *frame, size_t index);

struct tact_frame_info tact_frame_info(const struct tact_frame *frame);

/* A copy that outlives updates and the connection, or NULL if memory runs out. */
struct tact_frame *tact_frame_retain(const struct tact_frame *frame);
void tact_frame_release(struct tact_frame *frame);

/* ---- The pointer, UI and hosts ------------------------------------------------------------- */

/* 1920x1080 until set. The pointer starts centred and keeps its relative place. */
int tact_set_viewport(struct tact *tact, uint32_t width, uint32_t height);
int tact_warp_pointer(struct tact *tact, float x, float y);

struct tact_rect {
	float x, y, width, height;
};

/*
 * Replaces the rectangles of the game's blocking UI. A press of a control bound to TACT_UI_CLICK
 * that begins over one is down for that action alone and reaches no command, and the wheel reads
 * zero there. Cheap to call every frame with the same rectangles. Any thread.
 */
int tact_set_blockers(struct tact *tact, const struct tact_rect *rects, size_t count);
bool tact_pointer_blocked(const struct tact_frame *frame);

enum tact_hold_flags { TACT_HOLD_KEYBOARD = 1 << 0, TACT_HOLD_POINTER = 1 << 1 };

/* While an editor holds a device, only TACT_CONTEXT_HOST contexts hear it. Any thread. */
int tact_set_host_hold(struct tact *tact, uint32_t holds);

/* ---- Text, records and the keyboard -------------------------------------------------------- */

enum tact_channel {
	TACT_CAPTURE_EVENTS = 1 << 0, /* every record but text */
	TACT_CAPTURE_TEXT = 1 << 1
};

enum tact_lease_mode {
	TACT_LEASE_EXCLUSIVE = 0, /* the keyboard fires no actions */
	TACT_LEASE_PASS = 1 << 0, /* it feeds the target and actions */
	TACT_LEASE_HOST = 1 << 1 /* add this to a host's field, to type while the host holds keys */
};

/*
 * A capture makes records exist, for every reader of the frame. A keyboard lease stamps them
 * with your target, any number, and with its id as the epoch. The newest keyboard lease wins, and
 * releasing it restores nobody. Editing is an exclusive lease with both channels. Any thread.
 */
tact_lease tact_capture(struct tact *tact, uint32_t channels);
tact_lease tact_lease_keyboard(struct tact *tact, uint64_t target, uint32_t mode);
tact_lease tact_begin_editing(struct tact *tact, uint64_t target);

/* Ends a lease of any kind. Any thread. */
void tact_release(struct tact *tact, tact_lease lease);

/* Whether this lease had the keyboard at the end of the frame. */
bool tact_has_keyboard(const struct tact_frame *frame, tact_lease lease);

/* The frame's text as UTF-32, while TACT_CAPTURE_TEXT is on. Never NULL; not terminated. */
const uint32_t *tact_text(const struct tact_frame *frame, tact_context context, size_t *length);

/* Whether a key, such as KEY_BACKSPACE, went down or repeated in this frame. */
bool tact_typed(const struct tact_frame *frame, tact_context context, uint32_t key);

/* Like snprintf(): terminates, never cuts a character, and returns the bytes that all needs. */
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
	TACT_RECORD_DEVICE_REMOVED
};

enum tact_phase {
	TACT_PHASE_PRESS = 1,
	TACT_PHASE_REPEAT,
	TACT_PHASE_RELEASE,
	TACT_PHASE_CANCEL,
	TACT_PHASE_MOVE /* touches only */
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

/* Only ever handed out by pointer, so later versions may add fields at the end. */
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
	uint32_t reserved;
};

/* The record after "after", the first if that is NULL, or NULL at the end. */
const struct tact_record *tact_next_record(const struct tact_frame *frame,
					   const struct tact_record *after);

/* The same, over the records collected under one keyboard lease. */
const struct tact_record *tact_next_lease_record(const struct tact_frame *frame, tact_lease lease,
						 const struct tact_record *after);

/* A line of text in your memory. Capacity, length and cursor count characters. */
struct tact_field {
	uint32_t *text;
	size_t capacity;
	size_t length;
	size_t cursor;
	size_t progress[2]; /* tact_edit()'s own */
	size_t reserved[2];
};

enum tact_edit_result {
	TACT_EDIT_CHANGED = 1 << 0,
	TACT_EDIT_ENTER = 1 << 1,
	TACT_EDIT_ESCAPE = 1 << 2,
	TACT_EDIT_FULL = 1 << 3 /* a character did not fit */
};

/*
 * Applies the lease's text, Backspace, Delete, Left, Right, Home and End to the field, in order,
 * and returns what happened. It stops after Enter or Escape, so that the field is as it was then;
 * a second call on the same frame goes on from there.
 */
uint32_t tact_edit(const struct tact_frame *frame, tact_lease lease, struct tact_field *field);

/* ---- Ticks and commands -------------------------------------------------------------------- */

enum tact_command_flags {
	TACT_COMMAND_FOLDED = 1 << 0, /* stands for a backlog of ticks */
	TACT_COMMAND_REPEATED = 1 << 1 /* made up by a queue for a tick that did not arrive */
};

struct tact_slot {
	float value;
	uint32_t presses;
	uint32_t releases;
	uint32_t cancels;
	uint16_t down; /* the down fraction, in 65535ths */
	uint8_t held;
	uint8_t reserved;
};

/* A plain value. All zeros reads as nothing held. */
struct tact_command {
	uint64_t tick; /* skips ahead after a folded backlog */
	uint32_t sequence; /* one more with each command */
	uint32_t fingerprint; /* of the map that gives the slots their names */
	uint32_t flags;
	float view[4]; /* a quaternion: x, y, z, w */
	struct tact_pointer pointer;
	struct tact_slot slots[TACT_SLOTS];
	uint32_t reserved[15];
};

/*
 * The daemon clock: ticks at a fixed rate, from 1 to 1000 a second, each holding the edges that
 * really happened in it. Both terms are at most a million; a numerator of 0 stops the clock.
 * After an update, tact_next_tick() is true once for each tick that has ended.
 */
int tact_set_tick_rate(struct tact *tact, uint32_t numerator, uint32_t denominator);
bool tact_next_tick(struct tact *tact);

/* How far into the next tick the clock is now, 0 to 1, for interpolation. */
float tact_tick_fraction(const struct tact *tact);

/* A backlog longer than this, 250 ms until set, is folded into one tick. */
void tact_set_backlog_limit(struct tact *tact, uint32_t limit_ms);

/* The game clock: starts a tick with the current values and every edge since the last one. */
void tact_begin_tick(struct tact *tact);

/* A pause stops the daemon clock. No press made during it reaches a later tick. */
void tact_set_paused(struct tact *tact, bool paused);

/* Commands taken from now on carry this view. It is the identity until set. */
int tact_set_view(struct tact *tact, tact_context context, const float quaternion[4]);

/* A context's command for the current tick. */
struct tact_command tact_command(struct tact *tact, tact_context context);

/* These need no connection. With a map of another fingerprint, everything reads as inactive. */
bool tact_command_held(const struct tact_command *command, const struct tact_map *map,
		       const char *action);
bool tact_command_pressed(const struct tact_command *command, const struct tact_map *map,
			  const char *action);
bool tact_command_released(const struct tact_command *command, const struct tact_map *map,
			   const char *action);
bool tact_command_cancelled(const struct tact_command *command, const struct tact_map *map,
			    const char *action);
float tact_command_axis(const struct tact_command *command, const struct tact_map *map,
			const char *action);
struct tact_vector tact_command_vector(const struct tact_command *command,
				       const struct tact_map *map, const char *x_action,
				       const char *y_action);
struct tact_action_state tact_command_action(const struct tact_command *command,
					     const struct tact_map *map, const char *action);

/* ---- Commands on a network ----------------------------------------------------------------- */

#define TACT_COMMAND_MAX_BYTES 1024

/* Returns the size, or -ENOSPC, or -EINVAL for a value that is not finite. */
int tact_command_encode(const struct tact_command *command, void *buffer, size_t size);

/*
 * Decodes exactly one command of this size. -EPROTONOSUPPORT is a newer encoding and -EBADMSG
 * any other fault; the command is then untouched, and tact_error() has the cause.
 */
int tact_command_decode(struct tact_command *command, const void *buffer, size_t size);

/*
 * A server's queue for one player. It hands out commands by their tick, starting at first_tick,
 * whatever the order or duplication of their arrival. NULL if memory runs out.
 */
struct tact_queue *tact_queue_create(const struct tact_map *map, uint64_t first_tick);
void tact_queue_destroy(struct tact_queue *queue);

#define TACT_QUEUE_WINDOW 256 /* ticks, ahead of the next one and behind it */

/* 1 if taken, 0 for a duplicate, -ERANGE outside the window, -EINVAL for another map's. */
int tact_queue_push(struct tact_queue *queue, const struct tact_command *command);

/*
 * Pushes a command and makes its tick the next one: the way on from -ERANGE, when a client's pause
 * or folded backlog has moved its ticks away. Edges that were waiting join that command. It gives
 * 0 and changes nothing unless the command is newer than all so far, so a stray copy is harmless.
 */
int tact_queue_resync(struct tact_queue *queue, const struct tact_command *command);

/* Whether the next tick's command has arrived, for a server that prefers to wait. */
bool tact_queue_ready(const struct tact_queue *queue);

/*
 * The next tick's command. A missing one repeats what was held, with no edges; if it comes late,
 * its edges and deltas join the next command taken.
 */
struct tact_command tact_queue_pop(struct tact_queue *queue);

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

enum tact_device_flags { TACT_DEVICE_VIRTUAL = 1 << 0, TACT_DEVICE_RUMBLES = 1 << 1 };

struct tact_device {
	uint32_t id;
	uint32_t kind; /* enum tact_device_kind */
	uint32_t player; /* or 0 */
	uint32_t flags;
	uint16_t bus, vendor, product, version;
	char name[128]; /* valid UTF-8 with no control characters */
	uint32_t reserved[4];
};

/* The devices as of the last update with the seat, or NULL past the end. Valid until the next. */
const struct tact_device *tact_device(const struct tact *tact, size_t index);

/* The same by its id, as in a record or from tact_pressed_by(). NULL once it is unplugged. */
const struct tact_device *tact_device_by_id(const struct tact *tact, uint32_t id);

/* A static string such as "keyboard". */
const char *tact_device_kind_name(enum tact_device_kind kind);

/* The kind of device that the player last used, for button prompts. */
enum tact_device_kind tact_last_used(const struct tact_frame *frame);

/* The device that last pressed this action in this frame, or 0: who pressed Start. */
uint32_t tact_pressed_by(const struct tact_frame *frame, tact_context context, const char *action);

/* Gives a device to a player, or to none with 0, for good. Needs the seat, or TACT_CONTROL. */
int tact_assign_device(struct tact *tact, uint32_t device, uint32_t player);

/*
 * Rumbles one device, or all of a player's (all devices for player 0), with strengths from 0 to
 * 1, for up to 65535 ms. It replaces the rumble before, and stops when the seat is lost.
 */
int tact_rumble_device(struct tact *tact, uint32_t device, float strong, float weak, uint32_t ms);
int tact_rumble_player(struct tact *tact, uint32_t player, float strong, float weak, uint32_t ms);

/* ---- Controls screens ---------------------------------------------------------------------- */

enum tact_listen_flags {
	TACT_LISTEN_CHORDS = 1 << 0, /* collect controls until the first of them comes up */
	TACT_LISTEN_MOTION = 1 << 1, /* a sweep of the mouse or a turn of a dial counts too */
	TACT_LISTEN_ESCAPE = 1 << 2 /* Escape is a control like any other, and does not cancel */
};

enum tact_listen_state { TACT_LISTEN_WAITING, TACT_LISTEN_HEARD, TACT_LISTEN_CANCELLED };

#define TACT_BINDING_SIZE 256

/*
 * Listens for the next control of a player (0 for anyone), which then fires nothing. It ends by
 * itself, or with tact_release(), or when another listener replaces it. A click over a blocker
 * still goes to the UI. Any thread.
 */
tact_lease tact_listen(struct tact *tact, uint32_t player, uint32_t flags);

/* Once heard, the control is in binding, ready for tact_map_set_binding(). */
enum tact_listen_state tact_heard(const struct tact_frame *frame, tact_lease listener,
				  char binding[TACT_BINDING_SIZE]);

/*
 * A binding as the current layout prints it: "KEY_LEFTCTRL+KEY_Q" is "Left Ctrl+A" in French.
 * Returns the length, or -EINVAL or -ENOSPC.
 */
int tact_label(const struct tact *tact, const char *binding, char *buffer, size_t size);

/* ---- Launchers: these need TACT_CONTROL, and otherwise give -EPERM -------------------------- */

/* While pinned, an ordinary client gets the seat only by being handed it. */
int tact_pin_seat(struct tact *tact, bool pinned);

/*
 * Hands over the seat until that client lets go or you request it again. The process need not
 * have connected yet, but must be the one that does: a wrapper script has to exec its game. An
 * unknown client id becomes a warning.
 */
int tact_hand_seat_to_pid(struct tact *tact, int32_t pid);
int tact_hand_seat_to_client(struct tact *tact, uint32_t client);

/* This connection's id in the daemon, or 0 while there is none. Needs no TACT_CONTROL. */
uint32_t tact_client_id(const struct tact *tact);

/*
 * Reserves a chord or a single switch, whoever has the seat. The press that completes it reaches
 * nobody else, and counts once it has been held for hold_ms. Any thread.
 */
tact_lease tact_reserve(struct tact *tact, const char *chord, uint32_t hold_ms);

/* How many times it fired in this frame. */
uint32_t tact_reserved(const struct tact_frame *frame, tact_lease reservation);

/*
 * The daemon's clients, devices and settings as JSON, to free(). It makes a control connection of
 * its own, and blocks for up to five seconds.
 */
int tact_daemon_status(char **json);

/* ---- Virtual devices: these need TACT_CONTROL, or a connection from <tact-local.h> ---------- */

enum tact_virtual_flags {
	TACT_VIRTUAL_OWN_TEXT = 1 << 0 /* keys make no text; tact_virtual_text() supplies it */
};

struct tact_virtual_options {
	const char *name;
	const char *port; /* with the serial and ids, what settings and players go by */
	const char *serial;
	uint32_t flags;
	uint32_t player;
	uint16_t vendor, product;
	uint32_t reserved[7];
};

/*
 * Plugs in a device and returns a handle above 0 for the calls below. It lasts until it is removed
 * or the connection ends. Those calls block rather than lose an event, and give -ENOTCONN while
 * there is no daemon. Any thread.
 */
int tact_virtual_add(struct tact *tact, enum tact_device_kind kind,
		     const struct tact_virtual_options *options /* or NULL */);
int tact_virtual_remove(struct tact *tact, int device);

/* Sets a key or button to 0 or 1, an axis to its value, or moves a REL_* control by a delta. */
int tact_virtual_control(struct tact *tact, int device, uint32_t control, float value);
int tact_virtual_motion(struct tact *tact, int device, float dx, float dy);
int tact_virtual_scroll(struct tact *tact, int device, float wheel, float hwheel);
int tact_virtual_text(struct tact *tact, int device, const char *text);

/* Positions run from 0 to 1 across the viewport. A finger is any number that stays the same. */
int tact_virtual_position(struct tact *tact, int device, float x, float y);
int tact_virtual_touch(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
		       float x, float y);

#ifdef __cplusplus
}
#endif

#endif
