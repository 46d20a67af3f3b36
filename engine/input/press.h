/* The life of a press: a control leaves zero, is routed, changes, and returns. */
#pragma once

#include "engine/model/root.h"

/* Applies an EVENT_CONTROL. */
void press_apply(struct engine *engine, struct device *device, const struct event *event);

/* The phase is a release or a cancel. The press is freed. */
void press_end(struct engine *engine, struct press *press, enum tact_phase phase);
