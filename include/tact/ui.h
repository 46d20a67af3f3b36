/* SPDX-License-Identifier: MIT */
#ifndef TACT_UI_H
#define TACT_UI_H

/* A game's menus: the pointer, text fields, records of events, prompts and rebinding. */

#include <tact/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The pointer, UI and hosts --------------------------------------------------------------- */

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

/* ---- Text, records and the keyboard ---------------------------------------------------------- */

enum tact_channel {
	TACT_CAPTURE_EVENTS = 1 << 0, /* every record that has no channel of its own */
	TACT_CAPTURE_TEXT = 1 << 1,
	TACT_CAPTURE_EDGES = 1 << 2, /* for tact_next_edge() */
	TACT_CAPTURE_SENSORS = 1 << 3, /* TACT_RECORD_GYRO and TACT_RECORD_ACCELEROMETER */
	TACT_CAPTURE_TOUCHPADS = 1 << 4, /* TACT_RECORD_FINGER */
	TACT_CAPTURE_BATTERIES = 1 << 5, /* TACT_RECORD_BATTERY */
	TACT_CAPTURE_PENS = 1 << 6, /* a pen's proximity, pressure and tilt, as buttons and axes */
	TACT_CAPTURE_SCANS = 1 << 7, /* TACT_RECORD_SCAN */
	/* No records: the mouse turns a camera, so blockers take nothing and a host hides the cursor. */
	TACT_CAPTURE_POINTER = 1 << 8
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
 * no player. The others play on, or edit too: it ends no other player's editing, and the newest has
 * the keyboards with no player. Returns the lease, whose id is 0 on failure. Any thread.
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
	TACT_RECORD_SCAN /* a whole barcode, which tact_scan_text() gives */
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
	TACT_RECORD_BLOCKED = 1 << 1, /* it began over a blocker */
	TACT_RECORD_CONSUMED = 1 << 2 /* a key or a button that a consuming context took */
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

/* ---- Controls screens ------------------------------------------------------------------------ */

enum tact_listen_flags {
	TACT_LISTEN_CHORDS = 1 << 0, /* hear a chord: all that is down when one control comes up */
	TACT_LISTEN_MOTION = 1 << 1, /* a sweep of the mouse or a turn of a dial counts too */
	TACT_LISTEN_ESCAPE = 1 << 2, /* Escape is a control like any other, and does not cancel */
	TACT_LISTEN_PARTS = 1 << 3, /* answer with the part of an axis, chosen by where it rested */
	TACT_LISTEN_MODELS = 1 << 4, /* answer with the device's model */
	TACT_LISTEN_OWN_DEVICES = 1 << 5, /* do not hear the devices that have no player */
	TACT_LISTEN_CLICKS = 1 << 6 /* hear a click over a blocker too */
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
 * the keyboard. The binding is the context's own, and the map's only if that has no such action.
 * "flags" is a set of enum tact_prompt_flags. Returns 1, or 0 with empty strings if
 * the action has no binding on that device, or -ENOENT for an undefined action, -EINVAL for unknown
 * flags, or -ENOSPC if the label does not fit.
 */
int tact_action_prompt(const struct tact *tact, tact_context context, const struct tact_map *map,
		       const char *action, uint32_t flags, struct tact_prompt *prompt);

enum tact_rebind_flags {
	TACT_REBIND_NEGATIVE = 1 << 0, /* rebind the negative direction, such as "left" */
	TACT_REBIND_CHORDS = 1 << 1, /* as TACT_LISTEN_CHORDS */
	TACT_REBIND_ESCAPE = 1 << 2, /* as TACT_LISTEN_ESCAPE */
	TACT_REBIND_CLICKS = 1 << 3, /* as TACT_LISTEN_CLICKS */
	TACT_REBIND_OTHER_MAPS = 1 << 4 /* the player's other contexts conflict too, unless modal */
};

struct tact_rebind_options {
	uint32_t flags; /* enum tact_rebind_flags */
	uint32_t timeout_ms; /* 0 means ten seconds */
	uint32_t cancel; /* the button that cancels, as Escape does; 0 means TACT_PAD_BACK */
	uint32_t binding; /* which to replace, from 1; one past the last adds; 0 goes by device */
	uint32_t reserved[4];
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

/*
 * Returns the context that has the conflicting action. If that is not the rebinding's own, a swap
 * leaves the action as it is.
 */
tact_context tact_rebind_conflict_context(const struct tact_rebinding *rebinding);

/*
 * Settles a conflict. Returns the new state. A swap that would leave the other action without a
 * control of the kind that was heard changes nothing and returns TACT_REBIND_FAILED. The conflict
 * then stays open to another answer.
 */
enum tact_rebind_state tact_rebind_resolve(struct tact_rebinding *rebinding,
					   enum tact_rebind_answer answer);

/* Frees a rebinding, and stops it if it is still listening. NULL does nothing. */
void tact_rebind_end(struct tact_rebinding *rebinding);

#ifdef __cplusplus
}
#endif

#endif
