/* The daemon's settings: its INI file, with the command line laid over it. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "daemon/base/problems.h"
#include "protocol/event.h"

#define MAX_METER_SWITCHES 64 /* in the whole file, so any device's fit in one list */
#define METER_NAME_SIZE 32

/* The value of a section's "meter", such as "coin1:KEY_5, coin2:KEY_6". */
struct meter_list {
	size_t count;
	struct meter_switch {
		char name[METER_NAME_SIZE];
		uint32_t control;
	} items[MAX_METER_SWITCHES];
};

#define MAX_ZONES 64

/* The value of a section's "zones". The numbers are fractions of the screen. */
struct zone_list {
	size_t count;
	struct zone {
		uint16_t control;
		float left, top, width, height;
	} items[MAX_ZONES];
};

#define SETTINGS_VERSION 1
#define MAX_SECTIONS 256

enum lock_mode {
	LOCK_NO,
	LOCK_YES, /* against Ctrl+Alt+Fn and the emergency chord */
	LOCK_ALWAYS, /* and devices stay grabbed while no client has the seat */
};

/* NULL, 0 and false leave the file's value. */
struct settings_source {
	const char *path; /* NULL: the default file, which may be missing */
	const char *layout;
	const char *variant;
	uint32_t rate_hz;
	bool eager;
	const char *locked;
};

/* For one of SDL's axes of a sensor: which of the driver's it is, and which way round. */
struct sensor_axis {
	uint8_t axis;
	int8_t sign;
};

/* A [device] section, or what all the sections that match one device add up to. */
struct device_settings {
	uint64_t given[2]; /* a bit for each key of the table in keys.c */
	uint32_t line; /* where the section starts */
	uint32_t layout_line; /* where it first names a layout, variant, model or options, or 0 */
	uint32_t player_line; /* where the section that gave the player starts, or 0 */

	/* Which devices. An empty pattern matches all, and each byte may have an escape. */
	char name[256];
	char ids[512];
	char port[192];
	char serial[192];
	char kind[16];
	char driver[64];
	char has[128];

	/* What is known of a model or a driver. */
	bool is_part, trusts_driver, x_is_west;
	bool sensor_clock_jumps;
	uint32_t feedback_ms;
	char sensor_axes[24];
	char extra_mapping[512];
	char note[256], note_unless[64];
	char tried[16], differs[256];

	char treat_as[16]; /* a kind, "wheel", "pedals", "gun" or "" */
	char join[32]; /* nodes with the same word here are one device */
	bool ignore;
	bool text_only;
	bool own_modifiers;
	bool scanner;
	uint32_t scan_separator, scan_terminator; /* keys, or 0 */
	uint32_t scan_pause_ms;
	bool required;
	bool switches; /* nobody types on it, so its keys may be counted */
	uint32_t stuck_ms;
	struct meter_list meters;
	bool tap_to_click;
	bool touchpad_pointer;
	struct layout_names layout;
	uint32_t repeat_delay_ms;
	uint32_t repeat_hz;
	uint32_t debounce_ms;
	uint32_t player; /* 0: as remembered */
	uint32_t rotation;
	float dead_zone;
	float pointer_speed;
	float calibration[6];
	float region[4];
	struct zone_list zones;
	char mapping[1024];
	char *pads[TACT_MAX_PLAYERS]; /* mappings or NULL, which the section that gives them owns */
};

struct settings {
	char *path; /* the file that was read, or NULL */
	uint32_t version;
	uint32_t rate_hz;
	bool eager;
	bool realtime; /* and locked memory */
	uint32_t locked; /* enum lock_mode */
	struct chord service_chord; /* lifts the lock; of length 0 if there is none */
	bool under_desktop; /* read and grab everything even while a desktop is in front */
	bool numlock;
	char mappings[PATH_MAX]; /* a file of SDL mapping lines, or "" for the default one */
	struct device_settings defaults; /* its layout is complete: the system's fills the gaps */
	struct device_settings *sections;
	size_t section_count;
	bool is_unreadable; /* the file is there, and none of it could be read */
	bool layout_required; /* it came from the command line, so nothing may stand in for it */
	struct messages faults; /* what was skipped, each with its file, line and cause */
	struct messages warnings; /* what is valid, yet cannot be what was meant */
};

/* Only a bad flag or a lack of memory makes it fail, with a negative errno and the cause in error. */
int settings_load(struct settings **settings, const struct settings_source *source, char *error,
		  size_t size);
void settings_destroy(struct settings *settings);

/* Prints all the settings in one canonical form. */
void settings_print(const struct settings *settings, FILE *out);

/*
 * The user's file of this name if there is one, else the system's if there is one, else false.
 * A file in a tact folder that may not be entered counts as being there.
 */
bool settings_find_file(const char *name, char path[PATH_MAX]);

/*
 * The layout that the environment or the system's keyboard files name. If they name only a console
 * keymap with no known layout, its name goes to "unknown_keymap", which may be NULL.
 * systemd-localed keeps the layout in those files, so there is no need to wait for that service.
 */
struct layout_names settings_system_layout(char unknown_keymap[64]);
