#include "daemon/evdev/leds.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <tact.h>

#include "common/file.h"
#include "common/util.h"
#include "daemon/evdev/sysfs.h"

/* For each player from 1 on, a bit for each lamp. They start as on the maker's own console. */
static const uint8_t centred[TACT_MAX_PLAYERS] = { 0x04, 0x0a, 0x15, 0x1b, 0x1f, 0x11, 0x0e, 0x03,
						   0x18, 0x07, 0x1c, 0x0f, 0x1e, 0x05, 0x14, 0x09 };
static const uint8_t filling[TACT_MAX_PLAYERS] = { 0x1, 0x3, 0x7, 0xf, 0x9, 0x5, 0xd, 0x6,
						   0x2, 0x4, 0x8, 0xa, 0xc, 0xb, 0xe, 0xf };
static const uint8_t summed[TACT_MAX_PLAYERS] = { 0x1, 0x2, 0x4, 0x8, 0x9, 0xa, 0xc, 0xd,
						  0xe, 0xf, 0x3, 0x5, 0x6, 0x7, 0xb, 0xf };

enum led_use { PLAYER_LAMP, PLAYER_RING, COLOUR, COLOUR_CHANNEL, MAIN_SWITCH };

/* Nintendo's "blue:player-5" is the Home button's light, and is left alone. */
static const struct led_kind {
	const char *pattern;
	enum led_use use;
	uint8_t number; /* the last character of the first lamp's name, or a channel's shift */
	const uint8_t *lamps;
} kinds[] = {
	{ "*:white:player-[1-5]", PLAYER_LAMP, '1', centred }, /* DualSense */
	{ "*:player-[1-4]", PLAYER_LAMP, '1', filling }, /* Switch */
	{ "*:player[1-4]", PLAYER_LAMP, '1', filling },
	{ "*::sony[1-4]", PLAYER_LAMP, '1', summed }, /* DualShock 3 */
	{ "*:blue:p[0-3]", PLAYER_LAMP, '0', summed }, /* Wii */
	{ "xpad*", PLAYER_RING }, /* Xbox 360 */
	{ "*:rgb:indicator", COLOUR }, /* DualSense */
	{ "*:red", COLOUR_CHANNEL, 16 }, /* DualShock 4 */
	{ "*:green", COLOUR_CHANNEL, 8 },
	{ "*:blue", COLOUR_CHANNEL, 0 },
	{ "*:global", MAIN_SWITCH },
};

/* xpad's brightness is a command, and this one lights the first quarter of the ring. */
#define FIRST_QUARTER 6

static int set_brightness(const char *led, uint32_t brightness)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", brightness);
	return sysfs_write(led, "brightness", text);
}

static int set_colour(const char *led, uint32_t colour)
{
	char text[16];

	snprintf(text, sizeof(text), "%u %u %u", colour >> 16 & 0xff, colour >> 8 & 0xff,
		 colour & 0xff);

	int status = sysfs_write(led, "multi_intensity", text);

	return status < 0 ? status : set_brightness(led, 255);
}

static int set(const char *led, const struct led_kind *kind, const struct leds_task *task)
{
	uint32_t player = task->player;

	switch (kind->use) {
	case PLAYER_LAMP:
		return set_brightness(
			led,
			player && kind->lamps[player - 1] >> (led[strlen(led) - 1] - kind->number) &
					  1);
	case PLAYER_RING:
		return set_brightness(led, player ? FIRST_QUARTER + (player - 1) % 4 : 0);
	case COLOUR:
		return set_colour(led, task->colour);
	case COLOUR_CHANNEL:
		return set_brightness(led, task->colour >> kind->number & 0xff);
	default:
		return set_brightness(led, 1);
	}
}

static void run_on(const char *led, struct leds_task *task)
{
	const struct led_kind *kind = kinds;

	while (fnmatch(kind->pattern, file_name_of(led), 0) != 0)
		if (++kind == kinds + LENGTH(kinds))
			return;

	bool shows_player = kind->use <= PLAYER_RING;
	int status =
		(shows_player ? task->sets_player : task->sets_colour) ? set(led, kind, task) : 0;

	task->flags |= shows_player ? TACT_DEVICE_HAS_PLAYER_LIGHTS : TACT_DEVICE_HAS_LIGHT;
	if (status < 0)
		task->error = -status;
}

/* Returns whether it found any. With more than "most", it cannot tell which are this pad's. */
static bool run_on_all(const char *parent, const char *pattern, size_t most, struct leds_task *task)
{
	char path[PATH_MAX];
	glob_t found = { 0 };

	snprintf(path, sizeof(path), "%s/%s", parent, pattern);

	bool any = glob(path, 0, NULL, &found) == 0;

	for (size_t i = 0; any && found.gl_pathc <= most && i < found.gl_pathc; i++)
		run_on(found.gl_pathv[i], task);
	globfree(&found);
	return any;
}

/* xpad puts its ring on the USB device, which for a wireless receiver has four pads. */
void leds_run(const char *parent, struct leds_task *task)
{
	if (!run_on_all(parent, "leds/*", SIZE_MAX, task))
		run_on_all(parent, "../leds/xpad*", 1, task);
}
