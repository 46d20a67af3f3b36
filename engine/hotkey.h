/* The two ways out from behind a grab: Ctrl+Alt+Fn, and the emergency chord Ctrl+Alt+Backspace. */
#pragma once

#include "engine/state.h"

bool hotkey_takes(struct engine *engine, const struct press *press);
