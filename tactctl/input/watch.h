/* A client that prints what it hears, on any connection: live for watch, in-process for replay. */
#pragma once

#include "tactctl/base/cli.h"

struct watch_options {
	bool json, text, events, edges, sensors, players;
	const char *bindings, *tick_rate, *viewport, *keyboard_focus;
	uint32_t fps; /* 0: update whenever there is input */
};

/* Entries for a list of struct cli_option, and their lines of --help. */
#define WATCH_OPTIONS(options)                                                                  \
	{ "json", .flag = &(options).json }, { "text", .flag = &(options).text },               \
		{ "events", .flag = &(options).events }, { "edges", .flag = &(options).edges }, \
		{ "sensors", .flag = &(options).sensors },                                      \
		{ "players", .flag = &(options).players },                                      \
		{ "bindings", .text = &(options).bindings },                                    \
		{ "tick-rate", .text = &(options).tick_rate },                                  \
		{ "viewport", .text = &(options).viewport },                                    \
		{ "keyboard-focus", .text = &(options).keyboard_focus },                        \
	{                                                                                       \
		"fps", .number = &(options).fps, .min = 1, .max = 10000                         \
	}

#define WATCH_HELP                                                                           \
	"  --json                 print one JSON object a line\n"                            \
	"  --bindings FILE        the actions to watch, in place of a typical game's\n"      \
	"  --text                 show typed text\n"                                         \
	"  --events               show keys, buttons, touches, axes and devices\n"           \
	"  --edges                show each press and release of an action, with its time\n" \
	"  --sensors              show each sample of gyros and accelerometers\n"            \
	"  --players              show when a player loses or regains a device\n"            \
	"  --fps N                update N times a second, not whenever there is input\n"    \
	"  --tick-rate N          show the commands of N ticks a second; 60000/1001 works\n" \
	"  --viewport WxH         the pointer's range, 1920x1080 by default\n"               \
	"  --keyboard-focus MODE  act as a text field: exclusive, or pass to feed actions\n"

/* The actions and the pointer of one frame or command. */
struct sample {
	struct tact_pointer pointer;
	struct tact_action_state actions[TACT_MAX_ACTIONS]; /* in name order */
	float press_times[TACT_MAX_ACTIONS]; /* of a command, or -1 */
};

struct watch {
	struct tact *tact; /* borrowed */
	struct tact_map *map;
	tact_context context;
	bool json, events, edges, players, focused;
	enum tact_status status;
	struct sample now, last_frame, last_command;
};

/* Attaches, captures and then asks for the seat. NULL means that it has printed an error. */
struct watch *watch_create(struct tact *tact, const struct watch_options *options);
void watch_destroy(struct watch *watch);

/* Runs one update and its ticks, and prints what changed. */
void watch_step(struct watch *watch);
