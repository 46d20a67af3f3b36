/* The two ways out from behind a grab: Ctrl+Alt+Fn, and the emergency chord Ctrl+Alt+Backspace. */
#pragma once

#include "engine/model/root.h"

/* The emergency chord only sets a flag in the report: the seat cannot move in mid-press. */
bool hotkey_takes(struct engine *engine, const struct press *press);
