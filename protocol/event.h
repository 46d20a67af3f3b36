/* The event stream: all that the engine ever learns about devices, and all that a recording holds. */
#pragma once

#include <stdalign.h>

#include "common/util.h"
#include "protocol/control.h"

#define PLAYER_COUNT (TACT_MAX_PLAYERS + 1) /* with player 0, who is anyone or nobody */
#define MAX_LAYOUTS 32
#define NOTCH_V120 120
#define DEFAULT_REPEAT_DELAY_MS 400
#define DEFAULT_REPEAT_HZ 25
#define DEFAULT_DEAD_ZONE 0.15F

/* Far beyond any device, and small enough that sums and conversions to integers are safe. */
#define MAX_MAGNITUDE 1e6F

#define TRACE_TEXT_SIZE 224

#define MAX_SENSOR_INTERVAL_US 1000000

enum device_option {
	DEVICE_TEXT_ONLY = 1 << 0, /* fires no actions */
	DEVICE_OWN_MODIFIERS = 1 << 1, /* otherwise shared by the keyboards of one layout */
	DEVICE_OWN_TEXT = 1 << 2, /* its keys make no text */
	DEVICE_STILL_POINTER = 1 << 3, /* a pad whose touchpad moves no pointer */
	DEVICE_LONE_X_Y = 1 << 4, /* its first two axes are not one stick */
	DEVICE_LONE_RX_RY = 1 << 5,
	DEVICE_OWN_DEAD_ZONE = 1 << 6, /* its own settings ask for one, so those axes have it too */
	DEVICE_DEAD_ZONE_GIVEN = 1 << 7, /* its dead zone is from the settings, and not built in */
};

#define SCAN_NO_TERMINATOR KEY_MAX /* which no device sends */
#define DEFAULT_SCAN_PAUSE_MS 200

/* A device with its settings resolved. Strings are terminated and printable. */
struct device_info {
	struct tact_device public;
	char port[96];
	char serial[96];
	uint32_t node; /* one more than the number of its /dev/input/event node, or 0 */
	uint32_t options; /* enum device_option */
	uint32_t layout; /* the number of an earlier EVENT_LAYOUT; 0 is the default layout */
	uint32_t repeat_delay_ms;
	uint32_t repeat_hz; /* 0: no repeat */
	uint32_t debounce_us;
	uint32_t scan_pause_us; /* that ends a scan, or 0 for the default */
	uint16_t scan_separator; /* the key that a scanner types for one, or 0 */
	uint16_t scan_terminator; /* the key that ends a scan; 0 stands for Enter */
	float dead_zone;
	float matrix[6]; /* two rows that take the panel's 0..1 to the viewport's 0..1 */
};

/* A keyboard layout, in XKB's terms. An empty string takes XKB's default. */
struct layout_names {
	char model[64];
	char layout[64];
	char variant[64];
	char options[256];
	char locale[64]; /* of the Compose table */
};

/* Defined in engine/layout.h. */
struct layout;

/* Each has a row in the table in event.c. */
enum event_type {
	/* A key, button or axis has a new value: control, value, alias. */
	EVENT_CONTROL = 1,
	/* A REL_* control that does not move the pointer: control, and the delta in value. */
	EVENT_RELATIVE,
	/* Raw counts in dx, dy, and the accelerated movement in x, y. */
	EVENT_MOTION,
	/* An absolute pointer: x, y from 0 to 1, before the device's matrix. */
	EVENT_POSITION,
	/* dx, dy in 120ths of a notch, positive to the right and away from the user. */
	EVENT_SCROLL,
	/* number is the finger and control an enum tact_phase; x, y as for EVENT_POSITION. */
	EVENT_TOUCH,
	/* number is a character that the host has already composed. */
	EVENT_TEXT,
	/* The kernel dropped events. Those that put the state right follow. */
	EVENT_OVERFLOW,
	/* A device arrived, or its settings or player changed: info. */
	EVENT_DEVICE,
	EVENT_UNPLUG,
	/* Layout number "number", below MAX_LAYOUTS, is new or replaced: layout. */
	EVENT_LAYOUT,
	/* number is the virtual terminal in front, or 0 where there are none. */
	EVENT_CONSOLE,
	/*
	 * A sample of the sensors in control (enum sensor): gyro, accelerometer, and in number the
	 * microseconds that it covers. An inherited one has the drift that was learnt in gyro, and
	 * in number from how many periods of rest.
	 */
	EVENT_SENSORS,
	/* As EVENT_TOUCH, on a pad's touchpad. */
	EVENT_FINGER,
	/* number is the level in per cent, and control is 1 while it charges. */
	EVENT_BATTERY,
	EVENT_TYPE_END,
};

enum sensor { SENSOR_GYRO = 1 << 0, SENSOR_ACCELEROMETER = 1 << 1 };

enum event_flag {
	EVENT_MORE = 1 << 0, /* the next event belongs to the same device report */
	EVENT_INHERITED = 1 << 1, /* the control was already there when the device was opened */
	EVENT_ALIAS_NEGATIVE = 1 << 2, /* the alias reads minus the value, as a hat's left does */
	EVENT_PLACED = 1 << 3, /* a motion whose x, y are as for EVENT_POSITION; only in-process */
};

struct event {
	uint64_t time_us;
	uint32_t device;
	uint16_t type;
	uint16_t flags;
	uint16_t control;
	uint16_t alias; /* the raw code behind a PAD_* control, or 0: one press, with two names */
	uint32_t number;
	union {
		struct {
			float value;
			float x, y;
			float dx, dy;
			uint32_t reserved;
		};
		struct {
			float gyro[3]; /* degrees a second */
			float accelerometer[3]; /* g */
		};
	};
	/* Borrowed for the call that takes the event, and zero on the wire. */
	union {
		const struct device_info *info;
		const struct layout *layout;
		alignas(8) uint64_t no_detail;
	};
};

const char *device_kind_name(uint32_t kind);

/* NULL for what is not an enum tact_phase. */
const char *phase_name(uint32_t phase);

/* With positional names or without. */
static inline bool device_kind_is_pad(uint32_t kind)
{
	return kind == TACT_DEVICE_PAD || kind == TACT_DEVICE_JOYSTICK;
}

/* A device of this kind with the default settings and no name. */
struct device_info device_info_default(enum tact_device_kind kind);

/* A hash that is the same for a device when it returns, and never 0. A serial stands for the rest. */
uint32_t device_info_hash(const struct device_info *info, bool trust_serial);

/* The options that follow from what a device is. */
static inline uint32_t device_options_for(uint32_t flags)
{
	if (flags & TACT_DEVICE_IS_SCANNER)
		return DEVICE_TEXT_ONLY | DEVICE_OWN_MODIFIERS;
	return flags & (TACT_DEVICE_IS_WHEEL | TACT_DEVICE_IS_GUN) ?
		       DEVICE_LONE_X_Y | DEVICE_LONE_RX_RY :
		       0;
}

/* Accepts NULL, for a node that has no device yet. */
static inline bool device_is_scanner(const struct device_info *info)
{
	return info && info->public.flags & TACT_DEVICE_IS_SCANNER;
}

static inline bool device_scan_ends_with(const struct device_info *info, uint16_t key)
{
	return info->scan_terminator ? key == info->scan_terminator :
				       key == KEY_ENTER || key == KEY_KPENTER;
}

static inline uint64_t device_scan_pause_us(const struct device_info *info)
{
	return info->scan_pause_us ? info->scan_pause_us : DEFAULT_SCAN_PAUSE_MS * US_PER_MS;
}

/* Whether it can be an encoder, of which the settings make several players' pads. */
static inline bool device_kind_can_be_split(uint32_t kind)
{
	return kind == TACT_DEVICE_KEYBOARD || kind == TACT_DEVICE_JOYSTICK ||
	       kind == TACT_DEVICE_OTHER;
}

/* Whether it gets a player without being assigned one. */
static inline bool device_takes_player(const struct tact_device *device)
{
	return device_kind_is_pad(device->kind) || device->flags & TACT_DEVICE_IS_GUN;
}

/* Takes an EVENT_BATTERY, and returns whether it changed anything. */
bool device_apply_battery(struct tact_device *device, const struct event *event);

/* These check what comes from a client or a file. */
bool number_is_bounded(float value);
bool device_info_is_valid(const struct device_info *info);
bool layout_names_are_valid(const struct layout_names *names);

/* ---- The fields of each type of event, as a recording spells them ---------------------------- */

/* An event together with what it points to, so that each field has an offset. */
struct whole_event {
	struct event event;
	struct device_info info;
	struct layout_names layout;
	uint32_t locks; /* TACT_MOD_CAPS_LOCK and TACT_MOD_NUM_LOCK */
	bool compose;
	const char *keymap; /* in XKB's text format, or NULL; borrowed */
};

enum field_type {
	FIELD_WHOLE, /* of 16 or 32 bits */
	FIELD_NUMBERS, /* one float, or a list of them */
	FIELD_TEXT,
	FIELD_SWITCH,
	FIELD_BIT,
	FIELD_CONTROL,
	FIELD_KIND,
	FIELD_PHASE,
};

struct field {
	char name[20]; /* empty at the end of a list */
	enum field_type type;
	uint16_t offset, size; /* in struct whole_event */
	uint32_t mask; /* of a FIELD_BIT */
};

struct event_spec {
	const char *name;
	bool is_input; /* a person made it on a device, so a virtual device may send it too */
	const struct field *fields;
	bool (*is_valid)(const struct event *event); /* NULL if any values will do */
};

/* NULL for a type that does not exist. */
const struct event_spec *event_spec(uint32_t type);

/* The type with this name, or 0. */
uint16_t event_type_from_name(const char *name);

/* These check what comes from a client or a file. The second accepts only input. */
bool event_is_valid(const struct event *event);
bool event_is_valid_input(const struct event *event);

/* For every field type that is kept as an integer. Setting needs the field to be zero. */
uint32_t field_get(const struct whole_event *whole, const struct field *field);
void field_set(struct whole_event *whole, const struct field *field, uint32_t value);
