/* SPDX-License-Identifier: MIT */
#ifndef TACT_DEVICES_H
#define TACT_DEVICES_H

/* Which devices there are and whose they are, and their lights, rumble and forces. */

#include <tact/game.h>

#ifdef __cplusplus
extern "C" {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

/* ---- Devices and players --------------------------------------------------------------------- */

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
 * device has no others, and the devices that this leaves over have no player. A keyboard brings a
 * mouse that nobody has with it, and a mouse a keyboard. Returns 0, or -ENODEV for a device that is
 * not in tact_device()'s list, or -EINVAL for a bad player, or -ENOSPC past TACT_MAX_DEVICES claims.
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
 * -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_play_force(struct tact *tact, uint32_t device, uint32_t slot,
		    const struct tact_force *force);

/*
 * Sets how strongly a wheel returns to its centre, from 0 to 1. It goes to 0 when the seat is lost.
 * Returns 0, or -EINVAL for a bad argument, or -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_set_autocentre(struct tact *tact, uint32_t device, float strength);

/* In C++ the call of the same name hides this type, so it has a second name. */
typedef struct tact_device tact_device_t;

#ifdef __cplusplus
#pragma GCC diagnostic pop
}
#endif

#endif
