/*
 * Opt-in debouncing that adds no delay: the first change counts at once, and after it the control
 * is deaf for the device's debounce time. If it has ended up the other way, that counts then.
 *
 *   contact   _|-|_|---------|_|-|____|-|______
 *   reported  _|-------------|________|----|___
 */
#pragma once

#include "engine/state.h"

bool debounce_holds_back(struct engine *engine, const struct device *device,
			 const struct event *event);
void debounce_expire(struct engine *engine);
void debounce_forget(struct engine *engine, const struct device *device);
