/* The two ways out from behind a grab: Ctrl+Alt+Fn, and the emergency chord Ctrl+Alt+Backspace. */
#pragma once

#include "daemon/core/state.h"

bool hotkey_takes(struct core *core, const struct press *press);
