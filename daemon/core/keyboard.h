/* Keys as a typist means them: layouts, modifiers, locks, text, dead keys and repeat. */
#pragma once

#include "daemon/core/state.h"

void keyboard_set_layout(struct core *core, uint32_t number, const struct layout *layout);
void keyboard_finish(struct core *core);

/* Joins a device to the modifiers that its settings name, and parts it from them. */
void keyboard_attach(struct core *core, struct device *device);
void keyboard_detach(struct core *core, struct device *device);

/* Modifiers follow every key, whoever hears it. Only a key that is heard types. */
void keyboard_press(struct core *core, struct press *press);
void keyboard_release(struct core *core, const struct press *press);

/* Text that is already composed. */
void keyboard_commit(struct core *core, const struct device *device, uint32_t codepoint);

void keyboard_repeat(struct core *core);

/* Focus has moved: repeat stops, and a half-finished dead key is forgotten. */
void keyboard_interrupt(struct core *core);
