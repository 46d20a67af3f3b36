/*
 * The engine is a set of parts. Each is defined and changed by one module, and those of the higher
 * layers are opaque down here. engine.c puts them together.
 */
#pragma once

#include "engine/base/effects.h"
#include "engine/base/timer.h"
#include "engine/model/device.h"
#include "engine/model/focus.h"
#include "engine/model/keymaps.h"
#include "engine/model/report.h"

struct engine {
	struct engine_options options;
	struct clock clock;
	struct effect_queue effects;
	struct device_table devices;
	struct keymaps keymaps;
	struct list clients; /* newest first */
	struct focus focus;
	struct report report;

	struct poll_grid *poll_grid;
	struct monitors *monitors;
	struct idle *idle;
	struct reservers *reservers;
	struct blocks input_state;
	struct seat *seat;
	struct request_queues *request_queues;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_CLIENT(engine, each) LIST_FOR_EACH(struct client, each, &(engine)->clients, link)

#define FOR_EACH_PRESS(engine, each)                                           \
	for (size_t device_ = 0; device_ < (engine)->devices.count; device_++) \
		FOR_EACH_PRESS_OF((engine)->devices.items[device_], each)
// NOLINTEND(bugprone-macro-parentheses)
