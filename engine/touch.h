/* Fingers on panels. The first finger also drives the pointer and BTN_LEFT. */
#pragma once

#include "engine/state.h"

void touch_apply(struct engine *engine, struct device *device, const struct event *event);
void touch_cancel_device(struct engine *engine, const struct device *device);

/* Cancels the seat holder's contacts. The next holder does not hear of those fingers. */
void touch_withdraw(struct engine *engine);

/* If the host has taken the pointer, the fingers that are down become its own. */
void touch_reconsider(struct engine *engine);
